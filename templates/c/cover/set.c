{% include "c/cover/formulas.c" %}

{% include "c/threads.c" %}

{% include "c/cover/limits.c" %}

{% include "c/cover/cell.c" %}

{% include "c/cover/closed.c" %}

{% include "c/cover/local_upper_bounds.c" %}

{% include "c/cover/ranked_cell.c" %}

{% include "c/cover/pivot.c" %}

{% include "c/cover/bounds.c" %}
{% if "sampled" in uses %}

{% include "c/cover/ray_estimate.c" %}
{% endif %}
{% if training and not interpreted %}

static void hv_export_cell(hv_job *job, const hv_stats *s, const double *corners);
{% endif %}

{% include "c/cover/walk.c" %}

{% include "c/cover/passes.c" %}

{% include "c/cover/slices.c" %}

{% include "c/cover/schedule.c" %}

{% include "c/cover/neighbours.c" %}

{% include "c/cover/sweeps.c" %}

{% include "c/cover/state.c" %}

{% include "c/cover/least_contributor.c" %}

{% include "c/cover/far_reference.c" %}

{% include "c/cover/select_2d.c" %}

{% include "c/cover/queries.c" %}
