#include "pipeline/review.h"

#include "base/file.h"
#include "pipeline/run/document.h"
#include "pipeline/run/files.h"

#define OUTPUT_BYTES (16 * KIB)

json_t *review_material(const Run *run, GError **error)
{
    json_t *dossier = approval_dossier(run, error);
    g_autoptr(json_t) form = dossier ? run_read_json(run, FILE_SPEC_FORM, NULL) : NULL;
    if (form)
        json_object_set(dossier, "spec_form", form);
    g_autoptr(GBytes) output =
        dossier ? run_read(run, latest_file(run, FILE_OUTPUT).path, NULL) : NULL;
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
                         "the gate rejected this code, and no decision can change that\n"
                         "revise the run, or submit corrected code");
    if (!approval_record(run, decision, method, user, error))
        return false;
    if (decision == DECISION_APPROVED)
        return true;
    run_set_status(run, STATUS_REJECTED, "approve",
                   "the code was declined, and nothing ran\n"
                   "revise the run, or approve the code after all");
    return run_save(run, error) && run_publish(run, error);
}
