/* ---- The least contributor under a cap: sample the points that may well be it, until only one is left ---- */

/* Writes a likely lower bound for each point, and returns the last point with the least likely upper bound, which goes
 * into `bar`. Spared points count as infinite. A very unsure estimate bounds nothing from below, since a close
 * newcomer may have taken nearly all. Nor does one with a variance beyond `sure` bound anything from above, since a few
 * paths may miss a thin cell that holds nearly all. */
static size_t hv_likely_bounds(const hv_least_search *search, double width, double sure, double *likely, double *bar)
{
    hv_set *set = search->set;
    const double *value = hv_field(set, HV_VALUE), *variance = hv_field(set, HV_VARIANCE);
    const double *lower = hv_field(set, HV_LOWER), *retained = hv_field(set, HV_RETAINED);
    size_t best = 0;
    *bar = HUGE_VAL;
    for (size_t i = 0; i < set->count; i++) {
        likely[i] = HUGE_VAL;
        if (hv_is_spared(search, i)) continue;
        const double factor = hv_likely_factor(variance[i], width);
        const int unsure = hv_unbounded(set, i) || variance[i] > sure;
        const double high = hv_lesser(unsure ? HUGE_VAL : value[i] * factor, hv_field(set, HV_UPPER)[i]);
        likely[i] = hv_greater(variance[i] * (width * width) < {{ VAGUE }} ? value[i] / factor : 0, lower[i] * retained[i]);
        if (high > *bar) continue;
        *bar = high;
        best = i;
    }
    return best;
}

static void hv_sample_in_round(void *context, size_t worker, size_t place)
{
    hv_round *round = (hv_round *)context;
    hv_walker *w = round->search->workers[worker];
    round->work[place] = hv_sample_point(round->search->set, round->points[place], w, round->samples[place]);
}

/* Gives the first `count` points of a round their passes. */
static void hv_sample_round(hv_round *round, size_t count, double planned, hv_job *job)
{
    round->search->set->draws++;
    hv_run_tasks(job, count, planned, hv_sample_in_round, round);
    for (size_t place = 0; place < count; place++) round->search->left -= round->work[place];
}

/* Now and then a newcomer with a small bite takes most of a contribution. So this has another look at the most suspect
 * of the points that only their estimates put above the `bar`, and says whether there were any. */
static int hv_check_estimates(hv_least_search *search, const double *likely, double bar, hv_job *job)
{
    hv_set *set = search->set;
    const double *exposure = hv_field(set, HV_EXPOSURE), *lower = hv_field(set, HV_LOWER);
    hv_round round = {search, 0, {0}, {0}, {0}, {0}};
    for (size_t i = 0; i < set->count; i++)
        if (bar <= likely[i] && likely[i] < HUGE_VAL && exposure[i] > 0 && lower[i] * hv_field(set, HV_RETAINED)[i] < bar)
            hv_offer(&round, i, -hv_suspicion(exposure[i], hv_field(set, HV_VALUE)[i], bar));
    for (size_t place = 0; place < round.count; place++) round.samples[place] = {{ FIRST_SAMPLES }};
    if (round.count > 0) hv_sample_round(&round, round.count, 0, job);
    return round.count > 0;
}

/* Samples the contenders, lowest first, until one is left, or the rest are too close to call, or the budget is spent. */
static void hv_sample_contenders(hv_least_search *search, hv_job *job)
{
    hv_set *set = search->set;
    const double *variance = hv_field(set, HV_VARIANCE);
    const double per_sample = hv_sample_work((double)set->count, (double)hv_axes(set->k));
    const double samples = search->left / per_sample, width = hv_likely_width(samples);
    const double most = hv_greater(hv_largest_pass(samples), {{ FIRST_SAMPLES }});
    unsigned char *mark = job->unused;
    double *likely = (double *)hv_take(job, set->count * sizeof *likely), bar;
    double checks = samples / {{ SAMPLES_PER_CHECK }};
    const double sure = checks >= 1 ? {{ SURE_VARIANCE }} : 1;
    while (!job->cancelled) {
        const size_t best = hv_likely_bounds(search, width, sure, likely, &bar);
        if (--checks >= 0 && hv_check_estimates(search, likely, bar, job)) continue;
        hv_round round = {search, 0, {0}, {0}, {0}, {0}};
        size_t rivals = 0, affordable = 0;
        for (size_t i = 0; i < set->count; i++) {
            if (i != best && !(likely[i] * (1 + job->tolerance) < bar)) continue;
            rivals += i != best;
            if (variance[i] > {{ SETTLED_VARIANCE }} || hv_unbounded(set, i)) hv_offer(&round, i, likely[i]);
        }
        double planned = 0;
        for (; rivals > 0 && affordable < round.count; affordable++) {
            const size_t i = round.points[affordable];
            const double wanted = hv_samples_wanted(hv_unbounded(set, i) ? 1 : variance[i], hv_field(set, HV_DIFFICULTY)[i]);
            round.samples[affordable] = hv_lesser(wanted, most);
            if ((planned += hv_pass_units(round.samples[affordable]) * per_sample) > search->left) break;
        }
        if (affordable == 0) break;
        hv_sample_round(&round, affordable, planned, job);
    }
    job->unused = mark;
}

/* The last point with the least estimate. If that estimate is out of date, the point gets a first look again, which
 * costs the budget nothing. */
static size_t hv_favourite(const hv_least_search *search)
{
    hv_set *set = search->set;
    const double *value = hv_field(set, HV_VALUE), *variance = hv_field(set, HV_VARIANCE);
    for (;;) {
        double least = HUGE_VAL;
        size_t favourite = 0;
        for (size_t i = 0; i < set->count; i++) {
            const double cautious = hv_cautious_value(value[i], variance[i]);
            if (hv_is_spared(search, i) || cautious > least * (1 + hv_tie)) continue;
            least = hv_lesser(least, cautious);
            favourite = i;
        }
        if (!hv_unbounded(set, favourite) || search->workers[0]->cancelled) return favourite;
        hv_sample_point(set, favourite, search->workers[0], {{ FIRST_SAMPLES }});
    }
}

/* Under a cap the estimates choose, and what is left of the budget goes to a proof, which also catches their mistakes.
 * An automatic eviction tries its proof first instead, with most of the budget. A tolerance gets both tries.
 * Once one of a series of evictions has gone unproven, so has the series, and no more proofs are tried. */
static void hv_find_least(hv_least_search *search, hv_job *job, hv_choice *out)
{
{% if estimates %}
    if (search->set->estimating) {
        size_t proven = SIZE_MAX;
        const int automatic = job->selecting && job->budget == 0;
        if ((automatic || job->tolerance > 0) && !job->unproven) {
            const double reserved = {{ SAMPLED_SHARE }} * search->left;
            search->left -= reserved;
            proven = hv_prove_least(search, job);
            search->left = hv_greater(search->left, 0) + reserved;
        }
        if (proven == SIZE_MAX) hv_sample_contenders(search, job);
        if (proven == SIZE_MAX && !automatic && !job->unproven) proven = hv_prove_least(search, job);
        out->proven = proven != SIZE_MAX;
        out->index = out->proven ? proven : hv_favourite(search);
        return;
    }
{% endif %}
    out->index = hv_prove_least(search, job);
    out->proven = 1;
}
