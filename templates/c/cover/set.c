{% include "c/threads.c" %}

{% include "c/cover/limits.c" %}

{% include "c/cover/cell.c" %}

{% include "c/cover/closed.c" %}

{% include "c/cover/corners.c" %}

{% include "c/cover/bounds.c" %}
{% if "sampled" in uses %}

{% include "c/cover/probes.c" %}
{% endif %}
{% if training %}

static void hv_export_cell(hv_job *job, const hv_stats *s, const double *corners);
{% endif %}

{% include "c/cover/walk.c" %}

{% include "c/cover/passes.c" %}

{% include "c/cover/slices.c" %}

{% include "c/cover/schedule.c" %}

{% include "c/cover/sweeps.c" %}

{% include "c/cover/state.c" %}

{% include "c/cover/race.c" %}

{% include "c/cover/zoom.c" %}

{% include "c/cover/chain.c" %}

{% include "c/cover/queries.c" %}
