/* The tasks that show a run. */
#include "pipeline/document.h"
#include "pipeline/export.h"
#include "pipeline/names.h"
#include "pipeline/review.h"
#include "pipeline/sweep.h"
#include "web/report.h"
#include "web/report_content.h"
#include "web/wording.h"
#include "web/work/tasks.h"

GBytes *task_review(const Order *order, GError **error)
{
    if (!review_code_sha256(order->run))
        return error_null(error, ERROR_APPROVAL,
                          "the run has no code to review yet\nwait for it, or resume the run");
    json_t *material = review_material(order->run, error);
    wording_apply(material);
    return task_output(material);
}

GBytes *task_report(const Order *order, GError **error)
{
    g_autofree char *number = task_result_number(order);
    g_autoptr(json_t) content = report_content(order->run, number, error);
    wording_apply(content);
    json_object_del(json_object_get(json_object_get(content, "run"), "model"), "url");
    return content ? report_page_of(order->run, content) : NULL;
}

GBytes *task_sweeps(const Order *order, GError **error G_GNUC_UNUSED)
{
    return task_output(json_pack("{s:o}", "sweeps", sweeps_of(order->run)));
}

GBytes *task_export(const Order *order, GError **error)
{
    const char *format = json_get_string(order->input, "format");
    g_autofree char *number = task_result_number(order);
    g_autoptr(json_t) document = run_document(order->run);
    const json_t *result = export_choose_result(document, number, error);
    if (!result)
        return NULL;
    if (g_str_equal(format, "script"))
        return export_script(order->run, result, error);
    return export_ledger_csv(order->run, result,
                             g_str_equal(format, "trades") ? FILE_TRADES : FILE_EQUITY, error);
}
