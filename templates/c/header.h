{% include "c/banner.h" %}

#ifndef HV_H
#define HV_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

{% include "c/api.h" %}

#ifdef __cplusplus
}
#endif

#endif /* HV_H */
