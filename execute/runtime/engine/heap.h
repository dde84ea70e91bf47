/* Makes the warm parent's memory cheap to fork from. */
#pragma once

/* A child pays a page fault for each page that it writes, and the gaps that importing leaves in the
 * heap are spread over thousands. This fills them, so that a child's allocations lie together, in
 * huge pages where the kernel offers them. */
void heap_tidy(void);
