#include "base/file.h"
#include "cli/command.h"
#include "cli/findings.h"
#include "cli/output.h"
#include "cli/review.h"
#include "pipeline/run/code.h"

static void print_verdict(const char *name, const json_t *verdict, bool passes, const char *code)
{
    print_findings(name, json_object_get(verdict, "findings"), code);
    if (!passes) {
        output_styled(STYLE_BAD, "%s fails the safety check.\n", name);
        return;
    }
    output_styled(STYLE_GOOD, "%s passes the safety check.\n", name);
    FOR_EACH_ITEM (capabilitie, json_object_get(verdict, "capabilities"))
        output_text("  %s\n", json_string_value(capabilitie));
}

static int verify_main(GStrv arguments, GError **error)
{
    g_auto(GStrv) words = command_parse(arguments, NULL, 1, 1, error);
    if (!words)
        return ERROR_INPUT;
    const char *name = g_str_equal(words[0], "-") ? "<stdin>" : words[0];
    g_autoptr(GBytes) file = code_file_read(words[0], error);
    g_autoptr(GBytes) code = file ? code_from_file(file, name, error) : NULL;
    if (!code)
        return ERROR_INPUT;

    g_autoptr(Checked) checked = code_check_with_diff(code, name);
    if (output_is_json()) {
        output_json(checked->verdict);
    } else {
        review_show_diff(ADAPT_TITLE, json_get_string(checked->verdict, "adapt_diff"));
        print_verdict(name, checked->verdict, checked->passes, bytes_text(code));
    }
    return checked->passes ? 0 : ERROR_REJECTED;
}

const Command cmd_verify = {
    .name = "verify",
    .rank = 81,
    .usage = "FILE",
    .summary = "Run the safety check on a strategy's code, without running the code",
    .details = "FILE may be - for standard input. Exits 0 if it passes, and 3 if not.\n",
    .main = verify_main,
};
