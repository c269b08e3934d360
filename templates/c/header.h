{% set suffix = "h" %}
{% include "c/banner.h" %}

#ifndef HV_H
#define HV_H

#include <stddef.h>
#include <stdint.h>

/* For a shared library, define this as __declspec(dllexport), say, or __attribute__((visibility("default"))). */
#ifndef HV_API
#define HV_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

{% filter exported %}
{% include "c/api.h" %}
{% endfilter %}

#ifdef __cplusplus
}
#endif

#endif /* HV_H */
