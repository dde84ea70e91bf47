#include "market/files/decoder.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/message.h"
#include "base/text.h"

#define FILE_LIMIT_GIB 4
#define EXPORT "export the prices as CSV"

static const struct {
    const char *start, *what, *advice;
} OTHER_FORMATS[] = {
    {"7z\xbc\xaf", "a 7-Zip archive", "unpack it first"},
    {"Rar!", "a RAR archive", "unpack it first"},
    {"\x28\xb5\x2f\xfd", "compressed with zstd", "unpack it first"},
    {"%PDF", "a PDF", EXPORT},
    {"<!doctype", "a web page", "download it again, in a browser"},
    {"<html", "a web page", "download it again, in a browser"},
    {"<?xml", "XML", EXPORT},
};

struct Decoder {
    char *path;
    Fd fd;
    GBytes *bytes; /* read in place of `fd` */
    off_t size;    /* when opened: every pass sees the same bytes, even of a growing file */
    off_t offset;
    char *encoding; /* NULL if nothing is converted */
    TextDecoder text;
};

static bool open_file(Decoder *decoder, GError **error)
{
    struct stat status;
    /* Without O_NONBLOCK, opening a device could wait. */
    decoder->fd = open(decoder->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (decoder->fd < 0 || fstat(decoder->fd, &status) != 0)
        return file_cannot_read(decoder->path, error);
    if (!S_ISREG(status.st_mode))
        return error_set(error, ERROR_INPUT, "%s is a %s\nname a file of prices%s", decoder->path,
                         S_ISDIR(status.st_mode) ? "folder" : "device",
                         S_ISDIR(status.st_mode) ? ", or give the folder to " SETTING("universe")
                                                 : "");
    if (status.st_size > (off_t)FILE_LIMIT_GIB << 30)
        return error_set(error, ERROR_INPUT,
                         "%s is larger than the limit of %d GiB\npass a smaller part of it",
                         decoder->path, FILE_LIMIT_GIB);
    decoder->size = status.st_size;
    return true;
}

static bool check_format(const Decoder *decoder, const char *head, GError **error)
{
    for (gsize i = 0; i < G_N_ELEMENTS(OTHER_FORMATS); i++)
        if (g_ascii_strncasecmp(head, OTHER_FORMATS[i].start, strlen(OTHER_FORMATS[i].start)) == 0)
            return error_set(error, ERROR_INPUT, "%s is %s, which rbi does not read\n%s",
                             decoder->path, OTHER_FORMATS[i].what, OTHER_FORMATS[i].advice);
    return true;
}

Decoder *decoder_open(const Part *part, const char *encoding, gint64 most_bytes, GError **error)
{
    g_autoptr(Decoder) decoder = g_new0(Decoder, 1);
    decoder->path = g_strdup(part->name);
    decoder->fd = -1;
    decoder->bytes = part->bytes ? g_bytes_ref(part->bytes) : NULL;
    decoder->size = part->bytes ? (off_t)g_bytes_get_size(part->bytes) : 0;
    char head[16] = {0};
    if ((!part->bytes && !open_file(decoder, error)) ||
        decoder_read(decoder, head, sizeof head - 1, error) < 0 ||
        !check_format(decoder, head, error))
        return NULL;
    decoder->offset = 0;
    if (most_bytes && !part->bytes)
        decoder->size = MIN(decoder->size, most_bytes);
    if (!part->is_converted)
        decoder->encoding = g_strdup(text_encoding(encoding, head, sizeof head));
    if (decoder->encoding && !text_decoder_start(&decoder->text, decoder->encoding))
        return error_null(error, ERROR_INPUT,
                          "there is no encoding \"%s\"\ngive one that iconv --list names",
                          encoding);
    return g_steal_pointer(&decoder);
}

void decoder_free(Decoder *decoder)
{
    text_decoder_clear(&decoder->text);
    fd_clear(&decoder->fd);
    g_bytes_unref(decoder->bytes);
    g_free(decoder->encoding);
    g_free(decoder->path);
    g_free(decoder);
}

void decoder_rewind(Decoder *decoder)
{
    decoder->offset = 0;
    if (decoder->encoding)
        text_decoder_start(&decoder->text, decoder->encoding);
}

static gssize read_bytes(Decoder *decoder, char *buffer, gsize size, GError **error)
{
    size = MIN(size, (gsize)(decoder->size - decoder->offset));
    gssize got = (gssize)size;
    if (!decoder->bytes)
        got = TEMP_FAILURE_RETRY(pread(decoder->fd, buffer, size, decoder->offset));
    else if (size > 0)
        memcpy(buffer, (const char *)g_bytes_get_data(decoder->bytes, NULL) + decoder->offset,
               size);
    if (got < 0)
        file_cannot_read(decoder->path, error);
    else
        decoder->offset += got;
    return got;
}

gssize decoder_read(Decoder *decoder, char *buffer, gsize size, GError **error)
{
    if (!decoder->encoding)
        return read_bytes(decoder, buffer, size, error);

    char block[32 * KIB];
    gssize got = read_bytes(decoder, block, sizeof block, error);
    if (got <= 0)
        return got;
    gsize unread = got;
    gsize length = text_decoder_convert(&decoder->text, block, &unread, buffer, size);
    if (decoder->offset == got && memchr(buffer, '\0', MIN(length, 8)))
        unread = got; /* it is in a wider encoding */
    decoder->offset -= (off_t)unread;
    if (unread < (gsize)got)
        return (gssize)length;
    error_set(
        error, ERROR_INPUT,
        "%s is not valid %s at byte %zu\nsave it as UTF-8, or pass the right " SETTING("encoding"),
        decoder->path, decoder->encoding, (gsize)decoder->offset);
    return -1;
}
