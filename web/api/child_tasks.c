/* Hands a request's work to a child process. */
#include <unistd.h>

#include "web/api/dispatch.h"
#include "web/api/handlers.h"
#include "web/work/child.h"

#define TASK_SECONDS 120

json_t *delegate(Request *request, const char *name, json_t *input, GError **error)
{
    g_autoptr(json_t) owned = input;
    json_object_set_new(input, "folder", json_string_nocheck(request->upload.folder));
    return child_ask(&(Task){name, request_account(request), input, TASK_SECONDS, NULL}, error);
}

bool delegate_reply(Request *request, const char *name, json_t *input, const char *type,
                    GError **error)
{
    g_autoptr(json_t) owned = input;
    g_autoptr(Slot) slot = dispatch_wait_to_read(request, error);
    if (!slot)
        return false;
    Fd output =
        child_run(&(Task){name, request_account(request), input, TASK_SECONDS, NULL}, error);
    return output >= 0 &&
           reply_with(request, MHD_HTTP_OK, type,
                      MHD_create_response_from_fd64(lseek(output, 0, SEEK_END), output));
}
