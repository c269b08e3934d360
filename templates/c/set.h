/* ---- The extractor's interface: a set of points that measures itself ----
 *
 * A set is a block of hv_set_size() bytes without pointers. Its points keep the order in which they came,
 * and every objective is minimised. Rows hold no NaN and no -infinity. Queries take their scratch from the
 * job and return a status. */

typedef struct hv_set hv_set;

{% if not only_sweeps %}
static size_t hv_set_size(size_t capacity, size_t k);

/* Bytes that loading or any query takes from the job for up to n points. */
static size_t hv_set_scratch(size_t n, size_t k, size_t threads);
{% endif %}

/* Whether the model measures against the caller's reference (1) or only against its own (0). In the second
 * case `ref` below is NULL. */
enum { HV_TAKES_REFERENCE = {{ 1 if takes_reference else 0 }} };

{% if not only_sweeps %}
static int hv_set_load(hv_set *set, size_t capacity, const double *rows, size_t n, const double *ref, hv_job *job);

/* Updates. An answer of 0 means that the set is spent, and that its owner must load it again. */
static int hv_set_append(hv_set *set, const double *row);
static int hv_set_erase(hv_set *set, size_t index);

/* lower and upper may be NULL. hv_set_least() is not asked of an empty set. */
static int hv_set_hypervolume(hv_set *set, hv_job *job, hv_estimate *out);
static int hv_set_contributions(hv_set *set, hv_job *job, double *value, double *lower, double *upper, int *exact);
static int hv_set_least(hv_set *set, hv_job *job, hv_choice *out);
{% endif %}
