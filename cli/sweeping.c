#include "cli/sweeping.h"

#include "base/log.h"
#include "base/message.h"
#include "cli/advance.h"
#include "cli/interrupt.h"
#include "cli/output.h"
#include "cli/sweep_view.h"
#include "pipeline/run/document.h"
#include "pipeline/sweep.h"
#include "store/store.h"

/* Where the sweep failed and the run did not, the run's document has no error of its own. */
static void print_json(const Run *run, json_t *sweep, const GError *error)
{
    g_autoptr(json_t) document = run_document(run);
    if (sweep)
        json_object_set(document, "sweep", sweep);
    else if (error->code != ERROR_APPROVAL && !json_object_get(document, "error"))
        json_object_set_new(document, "error",
                            message_put(json_pack("{s:s}", "stage", "sweep"), error->message));
    output_json(document);
}

int sweep_and_print(Run *run, gsize number, json_t *axes)
{
    const Approver *approver = default_approver();
    interrupt_advise_resume(run->id);
    log_step("run", "%s", run->id);
    g_autoptr(GError) error = NULL;
    store_keep_open();
    g_autoptr(json_t) sweep = pipeline_advance(run, approver, &error)
                                  ? pipeline_sweep(run, number, axes, approver, &error)
                                  : NULL;
    advance_note_disk(run, &error);
    store_close();
    if (output_is_json()) {
        print_json(run, sweep, error);
    } else if (sweep) {
        print_sweep(run, sweep);
        output_text("\nRun %s is in %s\n", run->id, run->dir);
    }
    return error ? output_error(error) : 0;
}
