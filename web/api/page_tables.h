/* What the pages need of the C tables, as the module /ui/tables.js. */
#pragma once

/* Free with g_free(). */
char *page_tables_module(void);
