/* A user's script, adapted and gated as `rbi verify` does it. */
#include "tests/fuzz/fuzz.h"

#include "base/text.h"
#include "pipeline/run/code.h"

static int count_breaks(GBytes *code)
{
    return text_count_breaks(bytes_text(code), g_bytes_get_size(code));
}

static void require_findings(const Checked *checked, GBytes *code)
{
    gsize i, refusals = 0;
    json_t *finding;
    json_array_foreach (json_object_get(checked->verdict, "findings"), i, finding) {
        require_clean(json_get_string(finding, "message"));
        json_int_t line = json_get_integer(finding, "line");
        require(line >= 1 && line <= count_breaks(code) + 1);
        refusals += !g_str_equal(json_get_string(finding, "severity"), "low");
    }
    require(checked->passes == (refusals == 0));
}

FUZZ(gate)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) code = code_from_file(input, "the file", &error);
    require_explained(code, error);
    if (!code)
        return;
    g_autoptr(Checked) checked = code_check(code);
    require_findings(checked, code);
    require_warnings(checked->warnings);
    if (g_bytes_equal(checked->code, code))
        return;

    /* Adapted code keeps each line's number, passes again, and needs no more adapting. */
    require(checked->passes);
    require(count_breaks(checked->code) == count_breaks(code));
    g_autoptr(Checked) again = code_check(checked->code);
    require(again->passes && g_bytes_equal(again->code, checked->code));
    require(json_equal(again->verdict, checked->verdict));
}
