#include "execute/harness/variation.h"

void variation_describe(const Variation *variation, json_t *description)
{
    json_object_set_new(description, "is_quiet", json_true());
    if (variation->params)
        json_object_update_new(json_object_get(description, "params"),
                               json_deep_copy(variation->params));
    if (variation->last_bar > 0)
        json_object_set_new(description, "last_bar", json_integer((json_int_t)variation->last_bar));
    if (variation->planted)
        json_object_set(description, "planted", variation->planted);
}

Bars *variation_falsify(const Bars *view, const Variation *variation)
{
    return variation && variation->future != FUTURE_NONE
               ? false_future_make(view, variation->real_bars, variation->future)
               : NULL;
}
