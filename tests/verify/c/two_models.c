/* Two kinds of model in one program. With -DONE_UNIT even their private names share a translation unit. */
#ifdef ONE_UNIT
#include "hvkernel.c"
#include "paper_k3.c"
#else
#include "hvkernel.h"
#include "paper_k3.h"
#endif

#include <stdio.h>

static char workspace[1 << 20];

int main(void) {
    const double points[] = {1, 2, 4, 2, 4, 1, 3, 1, 2}, ref[] = {5, 5, 5};
    hvkernel_estimate exact;
    paper_k3_estimate modelled;
    if (hvkernel_hypervolume(points, 3, 3, ref, NULL, workspace, sizeof workspace, &exact)) return 1;
    if (paper_k3_hypervolume(points, 3, 3, NULL, NULL, workspace, sizeof workspace, &modelled)) return 1;
    printf("%.17g %.17g\n", exact.value, modelled.value);
    return 0;
}
