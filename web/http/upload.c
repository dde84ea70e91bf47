#include "web/http/upload.h"

#include <fcntl.h>
#include <string.h>

#include "base/paths.h"
#include "base/text.h"
#include "store/quota.h"
#include "web/http/problem.h"

#define UPLOADS "uploads"
#define LONGEST_NAME 120

/* The client's name is only ever a title. What is left of it can be no path, link or flag. */
static char *tame_name(const char *given)
{
    g_autofree char *name = text_clean(given, -1);
    const char *base = strrchr(g_strdelimit(name, "\\", '/'), '/');
    base = base ? base + 1 : name;
    while (strlen(base) > LONGEST_NAME)
        base = g_utf8_next_char(base);
    char *tame = g_strdup(*base ? base : "upload");
    for (char *c = tame; *c; c++)
        if ((guchar)*c < 0x80 && !g_ascii_isalnum(*c) && (c == tame || !strchr(" .,-()", *c)))
            *c = '_';
    return tame;
}

bool upload_start(Upload *upload, const char *name, GError **error)
{
    if (upload->folder)
        return error_set(error, ERROR_INPUT,
                         "there is more than one file\nsend the source alone; upload prices first, "
                         "with PUT /api/v1/data/NAME");
    g_autofree char *uploads = path_in_home(UPLOADS);
    g_autofree char *folder = g_build_filename(uploads, "XXXXXX", NULL);
    if (!file_make_folder(uploads, error))
        return false;
    if (!g_mkdtemp(folder))
        return file_cannot_write(uploads, error);
    *upload = (Upload){g_steal_pointer(&folder), tame_name(name),
                       .checksum = g_checksum_new(G_CHECKSUM_SHA256)};
    g_autofree char *path = g_build_filename(upload->folder, upload->name, NULL);
    upload->fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    return upload->fd >= 0 || file_cannot_write(uploads, error);
}

bool upload_refuse_size(const Account *account, GError **error)
{
    g_autoptr(GError) cause = NULL;
    quota_refuse(account, QUOTA_UPLOAD, &cause);
    return problem_set(error, PROBLEM_TOO_LARGE, "%s", cause->message);
}

bool upload_write(Upload *upload, const Account *account, const char *data, gsize size,
                  GError **error)
{
    upload->size += (gint64)size;
    if (upload->size > account->limits[QUOTA_UPLOAD])
        return upload_refuse_size(account, error);
    g_checksum_update(upload->checksum, (const guchar *)data, (gssize)size);
    return fd_write_all(upload->fd, data, size) || file_cannot_write(UPLOADS, error);
}

void upload_clear(Upload *upload)
{
    if (!upload->folder)
        return;
    fd_clear(&upload->fd);
    file_remove_tree(upload->folder, NULL);
    g_checksum_free(upload->checksum);
    g_free(upload->name);
    g_clear_pointer(&upload->folder, g_free);
}

bool uploads_clear(GError **error)
{
    g_autofree char *uploads = path_in_home(UPLOADS);
    return file_remove_tree(uploads, error);
}
