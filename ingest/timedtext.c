#include "ingest/timedtext.h"

#include <libxml/parser.h>
#include <string.h>

#include "base/file.h"
#include "ingest/transcript.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(xmlDoc, xmlFreeDoc)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(xmlChar, xmlFree)

static double get_seconds(const xmlNode *node, const char *name, double fallback)
{
    g_autoptr(xmlChar) value = xmlGetProp(node, (const xmlChar *)name);
    return value ? g_ascii_strtod((const char *)value, NULL) : fallback;
}

static bool is_element(const xmlNode *node, const char *name)
{
    return node && node->type == XML_ELEMENT_NODE && g_str_equal(node->name, name);
}

/* Only a document type can declare entities, which could name files or multiply. The encoding is
 * fixed so that this search sees what the parser will. */
static xmlDoc *parse(GBytes *bytes)
{
    gsize size = g_bytes_get_size(bytes);
    if (!g_utf8_validate_len(bytes_text(bytes), size, NULL) ||
        memmem(bytes_text(bytes), size, "<!DOCTYPE", strlen("<!DOCTYPE")))
        return NULL;
    return xmlReadMemory(bytes_text(bytes), (int)size, NULL, "UTF-8",
                         XML_PARSE_NONET | XML_PARSE_IGNORE_ENC | XML_PARSE_NOERROR |
                             XML_PARSE_NOWARNING);
}

char *timedtext_read(GBytes *bytes, Warnings *warnings, GError **error)
{
    g_autoptr(xmlDoc) document = parse(bytes);
    const xmlNode *root = document ? xmlDocGetRootElement(document) : NULL;
    if (!root || !is_element(root, "transcript"))
        return error_null(
            error, ERROR_UNAVAILABLE,
            "YouTube's captions are not in the known form\nstart a new run from the video's link");

    g_autoptr(Transcript) transcript = transcript_new();
    for (const xmlNode *node = root->children; node; node = node->next) {
        if (!is_element(node, "text"))
            continue;
        g_autoptr(xmlChar) text = xmlNodeGetContent(node);
        double start = get_seconds(node, "start", 0);
        /* Without a duration, a caption stays until the next. */
        double end = start + get_seconds(node, "dur", 1);
        transcript_add(transcript, start, end, text ? (const char *)text : "", node->line);
    }
    return transcript_finish(transcript, warnings);
}
