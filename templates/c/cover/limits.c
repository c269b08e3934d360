/* ---- The constants and rules that decide how work is spent. The NumPy target is made from the same ones ---- */

enum {
    HV_CLOSED = {{ CLOSED }}, /* cells of up to this many points are solved in closed form */
    HV_MOST_CLOSED = 10,
    HV_MOST_SAMPLED_DEPTH = {{ MOST_SAMPLED_DEPTH }}, /* a sampled pass splits no deeper */
    HV_CELL_WORK = {{ CELL_WORK }}, /* opening a cell costs k times (the points to look at + this) */
    HV_ROUND_POINTS = {{ ROUND_POINTS }} /* the most points that get a pass before the contenders are listed again */
};

/* Contributions within this relative distance of the least are equal, and the last of them goes. */
static const double hv_tie = {{ TIE }};

/* Where no budget applies, an exact result is the same whatever cells are reached, so they suit the machine. */
HV_INLINE size_t hv_fastest_closed(size_t k) { return HV_LANE_BITS + (k <= 6 ? 6 : 7); }
HV_INLINE size_t hv_most_swept(size_t k) { return k == 4 ? 2000 : k == 5 ? 1100 : k == 6 ? 320 : 0; }

/* Whether an exact result for n points or, in selection, for the job's survivors, is known to be cheap. */
HV_INLINE int hv_cheap(const hv_job *job, size_t n, size_t k)
{
    switch (k) {
{% for k, most in CHEAP_POINTS.items() %}
    case {{ k }}: return job->selecting ? {{ "job->survivors <= %d" % CHEAP_SURVIVORS[k] if k in CHEAP_SURVIVORS else 0 }} : n <= {{ most }};
{% endfor %}
    default: return k <= 4;
    }
}

/* The cap on a call's work or, in selection, an eviction's. `unknown` points have never been looked at. */
static double hv_cap(const hv_job *job, size_t n, size_t unknown)
{
    const size_t k = hv_axes(job->k);
    const int fast = job->budget == HV_FAST_BUDGET;
    if (k <= 3) return HUGE_VAL;
    if (job->budget > 0) return job->budget;
    if (hv_cheap(job, n, k) && (!fast || k <= {{ FAST_EXACT_AXES }})) return HUGE_VAL;
    if (!job->selecting) return fast ? {{ FAST_CALL }} : {{ AUTO_CALL }};
    const double caps = 1 + (double)unknown / {{ NEW_POINTS_PER_CAP }};
    return fast ? {{ FAST_EVICTION }} * caps : {{ AUTO_EVICTION }} * caps + (job->unproven ? 0 : {{ PROOF_WORK }});
}

/* With no cap and few objectives, going straight to the exact result is the fastest way to any tolerance. */
HV_INLINE int hv_direct(const hv_job *job, double cap) { return cap == HUGE_VAL && hv_axes(job->k) <= {{ DIRECT_AXES }}; }

/* A rough guess at the work of `questions` exact contributions among n points, to decide about threads. */
HV_INLINE double hv_likely_work(size_t questions, size_t n, size_t k)
{
    return (double)questions * (double)n * (double)((uint64_t)1 << k);
}
{% for rule in rules %}

/* {{ rule.meaning }} */
HV_INLINE double hv_{{ rule.name }}(double {{ rule.arguments | join(", double ") }})
{
    return {{ rule.c }};
}
{% endfor %}
