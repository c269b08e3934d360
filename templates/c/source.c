{% set suffix = "c" %}
{% include "c/banner.h" %}

{% include "c/base.c" %}

{% include "c/simd.c" %}

{% include "c/job.c" %}

{% include "c/sort.c" %}

{% include "c/kd_tree.c" %}

{% include "c/formula.c" %}

{% include "c/set.h" %}

{% include "c/" ~ kind ~ "/set.c" %}

{% include "c/reference.c" %}

{% include "c/ranks_large.c" %}

{% include "c/ranks.c" %}

{% include "c/eviction_order.c" %}

{% include "c/call.c" %}

{% include "c/measure.c" %}
{% if takes_reference %}

{% include "c/cover/improvement.c" %}

{% include "c/cover/uncovered_boxes.c" %}
{% endif %}

{% include "c/select.c" %}

{% include "c/front.c" %}

{% include "c/selector.c" %}
{% if training %}

{% include "c/" ~ kind ~ "/export.c" %}
{% endif %}
