/* ---- A job: one call's options, its share of the workspace, and its way to stop ---- */

typedef struct hv_job {
    size_t k;
    size_t threads;
    double tolerance;
    double budget;    /* 0 is automatic, HV_FAST_BUDGET is small, and HUGE_VAL is none */
{% if not only_sweeps %}
    int selecting;    /* the budget is for one eviction of many... */
    size_t survivors; /* ...which leave this many points */
    double *spared;   /* NULL, or for each point HUGE_VAL if it must not be chosen, and otherwise 0 */
    int unproven;     /* one of those evictions was not proven */
    int set_spent;    /* the query has left its set fit only to choose and lose more points */
{% endif %}
    const hv_options *options;
    unsigned char *unused; /* the rest of the workspace; put an earlier value back to release what came after */
    double unchecked;      /* work since the last look at `cancel` */
    int cancelled;
{% if not only_sweeps %}
    struct hv_team *team; /* the threads at work, if any */
{% endif %}
{% if training %}
    struct hv_export *export_to;
{% endif %}
} hv_job;

/* Work between two looks at `cancel`: about 10 ms. */
enum { HV_CHECK_EVERY = 1 << 25 };

/* Takes hv_aligned(bytes) from the workspace. */
HV_INLINE void *hv_take(hv_job *job, size_t bytes)
{
    void *block = job->unused;
    job->unused += hv_aligned(bytes);
    return block;
}

/* Whether the caller wants the job stopped. Only the caller's own thread may poll. */
static int hv_asked_to_stop(const hv_options *options, int may_poll)
{
    if (!options) return 0;
#if defined(__GNUC__)
    if (options->cancel && __atomic_load_n(options->cancel, __ATOMIC_RELAXED)) return 1;
#else
    if (options->cancel && *options->cancel) return 1;
#endif
    return may_poll && options->poll && options->poll(options->poll_data);
}

/* Notes how far the call has come. Only for the caller's own thread. */
HV_INLINE void hv_report(const hv_job *job, double done, double total)
{
    if (job->options && job->options->progress) *job->options->progress = done / total;
}

/* Counts work done on the caller's thread, and says whether to stop. */
HV_INLINE int hv_spend(hv_job *job, double work)
{
    job->unchecked += work;
    if (job->unchecked >= HV_CHECK_EVERY && !job->cancelled) {
        job->unchecked = 0;
        job->cancelled = hv_asked_to_stop(job->options, 1);
    }
    return job->cancelled;
}
