/* hvcompile build {{ name }}_test.c
 *
 * Checks {{ name }}.c against known answers. Build it with the compiler and flags that you ship, and run it on
 * the target:
 *
 *     cc -O2 {{ name }}_test.c {{ name }}.c -lm -o {{ name }}_test && ./{{ name }}_test
 *
 * It names each check that fails, and then exits with status 1. Exact answers are from rational arithmetic, and
 * estimates from the NumPy target. The command on the first line generates this file again. Licence: 0BSD.
 */

#include "{{ name }}.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
{% macro numbers(values, indent) %}
{{ ("{" ~ values | list | map("c_number") | join(", ") ~ "}") | wordwrap(116 - indent, false, "\n" ~ " " * (indent + 1), false) -}}
{% endmacro %}

#define HV_TEST_ROWS {{ cases | map(attribute="n") | max }}
#define HV_TEST_AXES {{ cases | map(attribute="k") | max }}

typedef struct hv_test_answers {
    double volume, parts[HV_TEST_ROWS];
    size_t least;
} hv_test_answers;

/* The last {{ flawed }} rows are a duplicate, a dominated point and an outlier. The others form a front. */
typedef struct hv_test_case {
    size_t n, k, keep, gone;
    double budget; /* too small for exact results, from four objectives */
    double points[HV_TEST_ROWS * HV_TEST_AXES], ref, violation[HV_TEST_ROWS];
    hv_test_answers truth, estimate;
    hv_test_answers removed, returned;    /* after row `gone` has left, and after it has come back */
    double own_ref[HV_TEST_AXES], margin; /* selection's reference, and its share of each range */
    size_t survivors[HV_TEST_ROWS];
    int64_t evicted[HV_TEST_ROWS];
} hv_test_case;

static const hv_test_case hv_test_cases[] = {
{% for case in cases %}
    { {{- case.n }}, {{ case.k }}, {{ case.keep }}, {{ case.gone }}, {{ case.budget }},
     {{ numbers(case.points.flat, 5) }},
     {{ case.ref }},
     {{ numbers(case.violation, 5) }},
{% for answers in case.answers %}
     { {{- answers.volume | c_number }},
      {{ numbers(answers.parts, 6) }},
      {{ answers.least }}},
{% endfor %}
     {{ numbers(case.own_ref, 5) }},
     {{ case.margin | c_number }},
     { {{- case.survivors | join(", ") -}} },
     { {{- case.evicted | join(", ") -}} }},
{% endfor %}
};

/* A case as a call takes it, with scratch. In every other run, some objectives are negated and maximised. */
typedef struct hv_test_run {
    const hv_test_case *known;
    size_t n, k, size;
    double points[HV_TEST_ROWS * HV_TEST_AXES], corner[HV_TEST_AXES], sign[HV_TEST_AXES];
    const double *ref;
    unsigned char maximize[HV_TEST_AXES];
    hv_options options;
    void *space;
} hv_test_run;

/* What a call, or a front, said. */
typedef struct hv_test_results {
    hv_estimate volume;
    double value[HV_TEST_ROWS], lower[HV_TEST_ROWS], upper[HV_TEST_ROWS];
    int exact;
    hv_choice least;
} hv_test_results;

static int hv_test_count, hv_test_failures;

static int hv_test_check(int holds, size_t k, int line, const char *claim)
{
    hv_test_count++;
    if (!holds && ++hv_test_failures <= 20) printf("FAILED at %u objectives, line %d: %s\n", (unsigned)k, line, claim);
    return holds;
}
#define HV_TEST(claim) hv_test_check(claim, run->k, __LINE__, #claim)

static void *hv_test_allocate(size_t bytes)
{
    void *block = malloc(bytes);
    if (!block) {
        puts("FAILED: out of memory");
        exit(1);
    }
    return block;
}

static int hv_test_near(double found, double wanted) { return fabs(found - wanted) <= {{ "1e-9" if can_be_exact else "1e-6" }} * fabs(wanted); }

static int hv_test_within(double lower, double value, double upper, double truth)
{
    return lower <= value && value <= upper && lower <= truth * (1 + 1e-9) && truth * (1 - 1e-9) <= upper;
}

/* A steep formula magnifies rounding, though only within the bounds. */
static int hv_test_agrees(double lower, double value, double upper, double estimate)
{
    return fabs(value - estimate) <= 1e-6 * (upper - lower) + 1e-8 * upper;
}

static int hv_test_all_near(const double *found, const double *wanted, size_t n)
{
    while (n > 0 && hv_test_near(found[n - 1], wanted[n - 1])) n--;
    return n == 0;
}

static hv_options hv_test_limited(const hv_test_run *run, double budget, double tolerance)
{
    hv_options options = run->options;
    options.budget = budget;
    options.tolerance = tolerance;
    return options;
}

static void hv_test_hypervolume(hv_test_run *run)
{
    const hv_test_case *known = run->known;
    const double truth = known->truth.volume, budgets[] = {known->budget, 1, HV_NO_BUDGET, HV_NO_BUDGET};
    hv_estimate e;
    for (int i = 0; i < 4; i++) {
        const hv_options options = hv_test_limited(run, budgets[i], i == 3 ? 0.01 : 0);
        if (!HV_TEST(!hv_hypervolume(run->points, run->n, run->k, run->ref, &options, run->space, run->size, &e))) return;
        HV_TEST(hv_test_within(e.lower, e.value, e.upper, truth));
        HV_TEST(!e.exact || (hv_test_near(e.lower, truth) && hv_test_near(e.upper, truth)));
        if (i == 0) HV_TEST(hv_test_agrees(e.lower, e.value, e.upper, known->estimate.volume));
{% if can_be_exact %}
        if (i == 2) HV_TEST(e.exact != 0);
        if (i == 3) HV_TEST(e.value - e.lower <= 0.01 * truth && e.upper - e.value <= 0.01 * truth);
{% endif %}
    }
    run->points[run->n * run->k - 1] = (double)NAN;
    HV_TEST(hv_hypervolume(run->points, run->n, run->k, run->ref, NULL, run->space, run->size, &e) == HV_ERROR_POINT);
}

static void hv_test_contributions(hv_test_run *run)
{
    const hv_test_case *known = run->known;
    const double budgets[] = {known->budget, 1, HV_NO_BUDGET};
    hv_test_results r;
    for (int i = 0; i < 3; i++) {
        const hv_options options = hv_test_limited(run, budgets[i], 0);
        if (!HV_TEST(!hv_contributions(run->points, run->n, run->k, run->ref, &options, run->space, run->size, r.value,
                                       r.lower, r.upper, &r.exact)))
            return;
        for (size_t row = 0; row < run->n; row++) {
            HV_TEST(hv_test_within(r.lower[row], r.value[row], r.upper[row], known->truth.parts[row]));
            if (i == 0) HV_TEST(hv_test_agrees(r.lower[row], r.value[row], r.upper[row], known->estimate.parts[row]));
        }
        HV_TEST(!r.exact || hv_test_all_near(r.value, known->truth.parts, run->n));
{% if can_be_exact %}
        if (i == 2) HV_TEST(r.exact != 0);
{% endif %}
    }
}

static void hv_test_least_contributor(hv_test_run *run)
{
    hv_choice least;
    if (HV_TEST(!hv_least_contributor(run->points, run->n, run->k, run->ref, &run->options, run->space, run->size, &least)))
        HV_TEST(least.index == run->known->{{ "truth.least && least.proven" if can_be_exact else "estimate.least" }});
}

static void hv_test_select(hv_test_run *run)
{
    const hv_test_case *known = run->known;
    size_t survivors[HV_TEST_ROWS];
    double used[HV_TEST_AXES];
    if (!HV_TEST(!hv_select(run->points, run->n, run->k, NULL, known->violation, known->keep, &run->options, run->space,
                            run->size, survivors, used, NULL)))
        return;
    HV_TEST(!memcmp(survivors, known->survivors, known->keep * sizeof *survivors));
{% if takes_reference %}
    for (size_t j = 0; j < run->k; j++) HV_TEST(hv_test_near(run->sign[j] * used[j], known->own_ref[j]));
{% endif %}
}

/* What a row would add to the others is its contribution. */
static void hv_test_improvement(hv_test_run *run)
{
    const size_t k = run->k, last = run->n - 1, gone = run->known->gone;
    double candidate[HV_TEST_AXES];
    hv_test_results r;
    memcpy(candidate, run->points + gone * k, k * sizeof *candidate);
    memcpy(run->points + gone * k, run->points + last * k, k * sizeof *candidate);
    if (HV_TEST(!hv_improvement(run->points, last, k, run->ref, candidate, 1, &run->options, run->space, run->size,
                                r.value, r.lower, r.upper, &r.exact)))
        HV_TEST(r.exact && hv_test_near(r.value[0], run->known->truth.parts[gone]));
}

static void hv_test_hypervolume_history(hv_test_run *run)
{
    hv_test_results r;
    if (!HV_TEST(!hv_hypervolume_history(run->points, run->n, run->k, run->ref, &run->options, run->space, run->size,
                                         r.value, r.lower, r.upper, &r.exact)))
        return;
    for (size_t row = 1; row < run->n; row++) HV_TEST(r.value[row - 1] <= r.value[row]);
    HV_TEST(r.exact && hv_test_near(r.value[run->n - 1], run->known->truth.volume));
}

/* Where each rank maps to its own coordinate, the points leave the whole box less their hypervolume. */
static void hv_test_expected_improvement(hv_test_run *run)
{
    const hv_test_case *known = run->known;
    const size_t n = run->n, k = run->k;
    uint32_t ranks[HV_TEST_ROWS * HV_TEST_AXES];
    double *levels = (double *)hv_test_allocate(k * (n + 2) * 8 * sizeof *levels), volumes[8];
    size_t place[HV_TEST_ROWS];
    int complete = 0;
    for (size_t j = k; j-- > 0;) {
        double *axis = levels + j * (n + 2) * 8;
        for (size_t i = 0; i < 8; i++) axis[i] = 0, axis[(n + 1) * 8 + i] = known->ref;
        for (size_t row = 0; row < n; row++) {
            const double x = known->points[row * k + j];
            uint32_t rank = 1;
            for (size_t other = 0; other < n; other++)
                rank += known->points[other * k + j] < x || (known->points[other * k + j] == x && other < row);
            if (j == k - 1) place[row] = rank - 1;
            ranks[place[row] * k + j] = rank;
            for (size_t i = 0; i < 8; i++) axis[rank * 8 + i] = fmin(x, known->ref);
        }
    }
    if (HV_TEST(!hv_uncovered_volumes(ranks, n, k, levels, 8, 0, NULL, run->space, run->size, volumes, NULL, &complete)))
        HV_TEST(complete && hv_test_near(volumes[7], pow(known->ref, (double)k) - known->truth.volume));
    free(levels);
}

static void hv_test_ask_front(hv_test_run *run, hv_front *front, const hv_test_answers *wanted)
{
    size_t slots[HV_TEST_ROWS];
    hv_test_results r;
    if (!HV_TEST(!hv_front_members(front, slots, NULL) &&
                 !hv_front_least_contributor(front, &run->options, run->space, run->size, &r.least) &&
                 !hv_front_contributions(front, &run->options, run->space, run->size, r.value, NULL, NULL, NULL) &&
                 !hv_front_hypervolume(front, &run->options, run->space, run->size, &r.volume)))
        return;
    HV_TEST(r.least.index == slots[wanted->least]);
    HV_TEST(hv_test_all_near(r.value, wanted->parts, hv_front_count(front)));
    HV_TEST(hv_test_near(r.volume.value, wanted->volume));
}

static void hv_test_front(hv_test_run *run)
{
    const hv_test_case *known = run->known;
    const size_t bytes = hv_front_size(run->n, run->k);
    hv_front *front = (hv_front *)hv_test_allocate(bytes);
    size_t slots[HV_TEST_ROWS];
    if (HV_TEST(!hv_front_init(front, bytes, run->n, run->k, run->ref, &run->options) &&
                !hv_front_add(front, run->points, run->n, slots))) {
        hv_test_ask_front(run, front, &known->{{ "truth" if can_be_exact else "estimate" }});
        HV_TEST(!hv_front_remove(front, slots[known->gone]));
        hv_test_ask_front(run, front, &known->removed);
        HV_TEST(!hv_front_add(front, run->points + known->gone * run->k, 1, slots));
        hv_test_ask_front(run, front, &known->returned);
    }
    free(front);
}

/* A front first comes far away and large, and then as it is. The selector's own reference must follow it. */
static void hv_test_own_reference(hv_test_run *run, hv_selector *selector, size_t bytes)
{
    const size_t k = run->k, size = run->known->keep;
    double point[HV_TEST_AXES];
    hv_selector_state state;
    int64_t evicted;
    if (k == 1 || !HV_TEST(!hv_selector_init(selector, bytes, size, k, NULL, &run->options))) return;
    for (size_t push = 0; push < 2 * (size + 1); push++) {
        const double *row = run->points + push % (size + 1) * k;
        for (size_t j = 0; j < k; j++) point[j] = push <= size ? 10 * (row[j] + run->sign[j]) : row[j];
        HV_TEST(!hv_selector_push(selector, point, 0, &run->options, run->space, run->size, &evicted));
    }
    if (!HV_TEST(!hv_selector_members(selector, &state, NULL, NULL, NULL, NULL) && state.has_ref)) return;
    for (size_t j = 0; j < k; j++) {
        double ideal = HUGE_VAL, nadir = -HUGE_VAL;
        for (size_t row = 0; row <= size; row++) {
            ideal = fmin(ideal, run->known->points[row * k + j]);
            nadir = fmax(nadir, run->known->points[row * k + j]);
        }
        const double margins = (run->sign[j] * state.ref[j] - nadir) / (run->known->margin * (nadir - ideal));
        HV_TEST(margins > 0.499 && margins < 2.001);
    }
}

static void hv_test_selector(hv_test_run *run)
{
    const hv_test_case *known = run->known;
    const size_t bytes = hv_selector_size(known->keep, run->k);
    hv_selector *selector = (hv_selector *)hv_test_allocate(bytes);
    int going = HV_TEST(!hv_selector_init(selector, bytes, known->keep, run->k, run->ref, &run->options));
    for (size_t row = 0; going && row < run->n; row++) {
        int64_t evicted;
        going = HV_TEST(!hv_selector_push(selector, run->points + row * run->k, known->violation[row], &run->options,
                                          run->space, run->size, &evicted)) &&
                HV_TEST(evicted == (row < known->keep ? -1 : known->evicted[row - known->keep]));
    }
{% if takes_reference %}
    hv_test_own_reference(run, selector, bytes);
{% endif %}
    free(selector);
}

/* No bit may depend on the number of threads. The front is large enough to start them, if they are compiled in. */
static void hv_test_threads(hv_test_run *run)
{
    const size_t n = 300, k = run->k;
    double *points = (double *)hv_test_allocate(n * (k + 2) * sizeof *points), *parts = points + n * k;
    uint32_t random = 1;
    for (size_t i = 0; i < n; i++) {
        double *row = points + i * k, sum = 0;
        for (size_t j = 0; j < k; j++) sum += row[j] = 1 + (random = 1664525u * random + 1013904223u) / 65536.0;
        for (size_t j = 0; j < k; j++) row[j] = run->sign[j] * sqrt(row[j] / sum);
    }
    hv_options options = hv_test_limited(run, 3e6, 0);
    hv_estimate volumes[2];
    memset(volumes, 0, sizeof volumes);
    memset(parts, 0, 2 * n * sizeof *parts);
    for (size_t i = 0; i < 2; i++) {
        options.threads = i ? 3 : 1;
        const size_t size = hv_workspace_size(n, k, &options);
        void *space = hv_test_allocate(size);
{% if "hypervolume" in calls %}
        HV_TEST(!hv_hypervolume(points, n, k, run->ref, &options, space, size, volumes + i));
{% endif %}
{% if "contributions" in calls %}
        HV_TEST(!hv_contributions(points, n, k, run->ref, &options, space, size, parts + i * n, NULL, NULL, NULL));
{% endif %}
        free(space);
    }
    HV_TEST(volumes[0].value == volumes[1].value && volumes[0].lower == volumes[1].lower);
    HV_TEST(!memcmp(parts, parts + n, n * sizeof *parts));
    free(points);
}

static void hv_test_predict(hv_test_run *run)
{
    static const double features[] = {{ numbers(features.flat, 37) }};
    const double wanted[] = {{ numbers(predictions, 28) }};
    double found[{{ predictions | length }}] = {0};
    HV_TEST(!hv_predict(features, {{ predictions | length }}, found));
    for (size_t row = 0; row < {{ predictions | length }}; row++)
        HV_TEST(fabs(wanted[row]) < HUGE_VAL ? fabs(found[row] - wanted[row]) <= 1e-7 * (1 + fabs(wanted[row]))
                                             : !(fabs(found[row]) < HUGE_VAL));
}

static void hv_test_on_every_case(void (*test)(hv_test_run *))
{
    for (size_t i = 0; i < 2 * (sizeof hv_test_cases / sizeof *hv_test_cases); i++) {
        const hv_test_case *known = &hv_test_cases[i / 2];
        hv_test_run run;
        memset(&run, 0, sizeof run);
        run.known = known;
        run.n = known->n;
        run.k = known->k;
        for (size_t j = 0; j < run.k; j++) {
            run.maximize[j] = i % 2 && j % 2 == 0;
            run.sign[j] = run.maximize[j] ? -1 : 1;
            run.corner[j] = run.sign[j] * known->ref;
        }
        for (size_t at = 0; at < run.n * run.k; at++) run.points[at] = run.sign[at % run.k] * known->points[at];
        run.ref = {{ "run.corner" if takes_reference else "NULL" }};
        run.options.maximize = run.maximize;
        run.options.budget = HV_NO_BUDGET;
        run.size = hv_workspace_size(run.n, run.k, &run.options);
        run.space = hv_test_allocate(run.size);
        test(&run);
        free(run.space);
    }
}

int main(void)
{
{% for call in ["predict", "hypervolume", "contributions", "least_contributor", "select", "improvement",
                "hypervolume_history", "expected_improvement", "front", "selector"] if call in calls %}
    hv_test_on_every_case(hv_test_{{ call }});
{% endfor %}
{% if can_be_exact and ("hypervolume" in calls or "contributions" in calls) %}
    hv_test_on_every_case(hv_test_threads);
{% endif %}
    printf("%s: %d of %d checks passed\n", hv_test_failures ? "FAILED" : "OK", hv_test_count - hv_test_failures,
           hv_test_count);
    return hv_test_failures > 0;
}
