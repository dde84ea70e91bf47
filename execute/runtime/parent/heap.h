/* Makes the warm parent's memory cheap to fork from. */
#pragma once

#include <stddef.h>

/* Call it before the libraries are imported. What they allocate then lies in huge pages, where the
 * kernel offers them, and a fork copies one entry for each in place of 512. */
void heap_gather(void);

/* A child pays a page fault for each page that it writes, and the gaps that importing leaves in the
 * heap are spread over thousands. This fills them, so that a child's allocations lie together, in
 * huge pages of its own. */
void heap_tidy(void);

/* Makes room for malloc() to give that many bytes without a system call, if the limits allow. It
 * drops the pages that are free, since each that a child owns is copied back for every point. */
void heap_prepare_to_rewind(size_t size);
