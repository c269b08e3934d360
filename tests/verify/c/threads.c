/* Fronts large enough to start threads and to fill the workspace. Three threads give the same bits as one. */
#include "support.h"

enum { EVICTIONS = 10 };

/* The hypervolume and its bounds, then each contribution, then the survivors. */
static double *answers(const double *points, size_t n, size_t k, double budget, int threads) {
    hv_options options = with_budget(budget);
    options.threads = threads;
    workspace space = reserve(n, k, &options, 5);
    double *ref = corner(k), *out = NEW(double, 3 + 2 * n - EVICTIONS);
    size_t *survivors = NEW(size_t, n - EVICTIONS);
    hv_estimate total;

    OK(hv_hypervolume(points, n, k, ref, &options, IN(space), &total));
    out[0] = total.value, out[1] = total.lower, out[2] = total.upper;
    OK(hv_contributions(points, n, k, ref, &options, IN(space), out + 3, NULL, NULL, NULL));
    OK(hv_select(points, n, k, ref, NULL, n - EVICTIONS, &options, IN(space), survivors, NULL, NULL));
    for (size_t i = 0; i < n - EVICTIONS; i++) out[3 + n + i] = (double)survivors[i];
    free(ref), free(survivors), free(space.block);
    return out;
}

int main(void) {
    static const struct {
        shape kind;
        size_t n, k;
        double budget;
    } cases[] = {
        {SIMPLEX, 5000, 2, 0},   {SIMPLEX, 4200, 3, 0},   {LATTICE, 3000, 3, 0},   {SIMPLEX, 2100, 4, 0},
        {GEOMETRIC, 300, 4, 0},  {SIMPLEX, 1150, 5, 0},   {LATTICE, 600, 5, 0},    {SIMPLEX, 330, 6, 0},
        {SIMPLEX, 60, 8, 0},     {CLOUD, 1500, 7, 2e7},   {SIMPLEX, 400, 12, 2e7}, {GEOMETRIC, 200, 9, 1e7},
    };
    for (size_t c = 0; c < sizeof cases / sizeof *cases; c++) {
        size_t n = cases[c].n, k = cases[c].k;
        snprintf(context, sizeof context, "case %d", (int)c);
        double *points = draw(cases[c].kind, n, k);
        double *alone = answers(points, n, k, cases[c].budget, 1);
        double *together = answers(points, n, k, cases[c].budget, 3);
        CHECK(memcmp(alone, together, (3 + 2 * n - EVICTIONS) * sizeof *alone) == 0);
        free(points), free(alone), free(together);
    }
    return 0;
}
