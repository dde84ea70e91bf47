#include "pipeline/fit/steps.h"

const char *fit_basis(const Fitting *fitting, const char *term)
{
    const json_t *mark = json_object_get(json_object_get(fitting->needs->form, "quotes"), term);
    return g_str_equal(fitting->needs->who, "script") && !mark ? "as in the script"
           : json_says(mark, "support", "quoted")              ? "as in the source"
                                                               : "as in the rules";
}

void fit_choose(const Fitting *fitting, const char *key, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    json_object_set_new(fitting->plan->fit->choices, key, json_clean_string(text));
}

void fit_depart(const Fitting *fitting, const char *kind, const char *phrase, const char *format,
                ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    Departure departure = {g_strdup(kind), g_strdup(phrase), .message = text_clean(text, -1)};
    g_ptr_array_add(fitting->plan->fit->departures, g_memdup2(&departure, sizeof departure));
}
