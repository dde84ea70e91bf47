#include "pipeline/review.h"

#include "base/file.h"
#include "pipeline/model/revise.h"
#include "pipeline/run/document.h"
#include "pipeline/run/files.h"
#include "pipeline/run/plan.h"

#define OUTPUT_BYTES (16 * KIB)

/* What an edit starts from. */
static void add_basis(json_t *dossier, const Run *run, gsize attempt, gsize number)
{
    g_autoptr(GBytes) original = run_read(run, attempt_file(attempt, FILE_ORIGINAL).path, NULL);
    if (original)
        json_object_set_new(dossier, "original", json_clean_string(bytes_text(original)));
    json_object_set_new(dossier, "request", request_of_backtest(run, number));
}

json_t *review_material(const Run *run, gsize number, GError **error)
{
    g_auto(Basis) basis = {0};
    if (!revision_choose(run, number, &basis, error))
        return NULL;
    gsize attempt = basis.result ? (gsize)basis.result->attempt : attempt_count(run);
    json_t *dossier = approval_dossier(run, attempt, error);
    if (dossier)
        add_basis(dossier, run, attempt, basis.result ? basis.result->number : 0);
    g_autoptr(json_t) form = dossier ? run_read_json(run, FILE_SPEC_FORM, NULL) : NULL;
    if (form)
        json_object_set(dossier, "spec_form", form);
    g_autoptr(GBytes) output =
        dossier ? run_read(run, attempt_file(attempt, FILE_OUTPUT).path, NULL) : NULL;
    gsize size = output ? g_bytes_get_size(output) : 0;
    if (size > 0)
        json_object_set_new(dossier, "output",
                            json_clean_string(bytes_text(output) + size - MIN(size, OUTPUT_BYTES)));
    return dossier;
}

const char *review_code_sha256(const Run *run)
{
    return run_has(run, latest_file(run, FILE_VERDICT).path)
               ? run_hash(run, latest_file(run, FILE_CODE).path)
               : NULL;
}

bool review_decide(Run *run, Decision decision, const char *method, const char *user,
                   GError **error)
{
    g_autoptr(json_t) verdict = run_read_json(run, latest_file(run, FILE_VERDICT).path, error);
    if (!verdict)
        return false;
    if (!json_says(verdict, "verdict", "pass"))
        return error_set(error, ERROR_REJECTED,
                         "the safety check rejected this code, and no decision can change "
                         "that\nrevise the run, or submit corrected code");
    if (!approval_record(run, decision, method, user, error))
        return false;
    if (decision == DECISION_APPROVED)
        return true;
    run_set_status(run, STATUS_REJECTED, "approve",
                   "the code was declined, and nothing ran\n"
                   "revise the run, or approve the code after all");
    return run_save(run, error) && run_publish(run, error);
}
