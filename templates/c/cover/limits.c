/* ---- The constants that decide which cells are reached. The NumPy target has the same ones ---- */

enum {
    HV_CLOSED = 8, /* cells of up to this many points are solved in closed form */
    HV_MOST_CLOSED = 10,
    HV_MOST_CORNERS = 8192,
    HV_CELL_WORK = 32 /* opening a cell costs k times (the points to look at + this) */
};

/* Where no budget applies, an exact result is the same whatever cells are reached, so they suit the machine. */
HV_INLINE size_t hv_fastest_closed(size_t k) { return HV_LANE_BITS + (k <= 11 ? 6 : 7); }
HV_INLINE size_t hv_most_swept(size_t k) { return k == 4 ? 2000 : k == 5 ? 1100 : k == 6 ? 320 : 0; }

/* Whether an exact result for n points is known to be cheap. */
HV_INLINE int hv_cheap(size_t n, size_t k)
{
    return k <= 4 || n <= (k == 5 ? 5000u : k == 6 ? 1000u : k == 7 ? 300u : k == 8 ? 100u : 0u);
}

/* The cap on a call's work or, in selection, an eviction's. `unknown` points have never been looked at. */
static double hv_cap(const hv_job *job, size_t n, size_t unknown)
{
    const size_t k = hv_axes(job->k);
    if (k <= 3) return HUGE_VAL;
    if (job->budget > 0) return job->budget;
    if (!job->selecting) return hv_cheap(n, k) ? HUGE_VAL : 4e9;
    const int cheap = k == 4 || job->survivors <= (k == 5 ? 2000u : k == 6 ? 300u : 0u);
    return cheap ? HUGE_VAL : 2e7 * (1 + (double)unknown / 100);
}

/* With no cap and few objectives, going straight to the exact result is the fastest way to any tolerance. */
HV_INLINE int hv_direct(const hv_job *job, double cap) { return cap == HUGE_VAL && hv_axes(job->k) <= 6; }

/* A rough guess at the work of `questions` exact contributions among n points, to decide about threads. */
HV_INLINE double hv_likely_work(size_t questions, size_t n, size_t k)
{
    return (double)questions * (double)n * (double)((uint64_t)1 << k);
}
