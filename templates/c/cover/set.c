{% include "c/cover/formulas.c" %}

{% include "c/threads.c" %}

{% include "c/cover/limits.c" %}

{% include "c/cover/cell.c" %}

{% include "c/cover/closed.c" %}

{% include "c/cover/local_upper_bounds.c" %}

{% include "c/cover/ranked_cell.c" %}

{% include "c/cover/pivot.c" %}

{% include "c/cover/bounds.c" %}
{% if "sampled" in uses or "rays" in formulas.uncovered.uses %}

{% include "c/cover/ray_estimate.c" %}
{% endif %}
{% if training and not interpreted %}

static void hv_export_cell(hv_job *job, const hv_{{ formulas[training].stem }}stats *s, const double *corners);
{% if training == "uncovered" %}
static void hv_export_weight(hv_job *job, double weight);
{% endif %}
{% endif %}

{% include "c/cover/walk.c" %}

{% include "c/cover/passes.c" %}

{% include "c/cover/slices.c" %}

{% include "c/cover/schedule.c" %}

{% include "c/cover/walls.c" %}

{% include "c/cover/chances.c" %}

{% include "c/cover/uncovered.c" %}

{% include "c/cover/sampled_walk.c" %}

{% include "c/cover/shared_budget.c" %}

{% include "c/cover/neighbours.c" %}

{% include "c/cover/sweeps.c" %}

{% include "c/cover/state.c" %}

{% include "c/cover/point_bounds.c" %}

{% include "c/cover/point_estimates.c" %}

{% include "c/cover/updates.c" %}

{% include "c/cover/least_contributor.c" %}

{% include "c/cover/likely_least.c" %}

{% include "c/cover/far_reference.c" %}

{% include "c/cover/tournament.c" %}

{% include "c/cover/select_2d.c" %}

{% include "c/cover/select_large.c" %}

{% include "c/cover/queries.c" %}
