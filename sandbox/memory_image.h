/* A copy of all that a stopped process can write to, which is put back from outside. */
#pragma once

#include "base/file.h"

typedef struct MemoryImage MemoryImage;

/* Call it before the process is sealed, as only root may open its files afterwards. Each function
 * fails, without a message, where the system does not allow it. Free with memory_image_free(). */
MemoryImage *memory_image_open(pid_t process);

/* For both, the caller must be its tracer, and have stopped it. It must have one thread. Between
 * them it may make no system call, so that its mappings stay the same. */
bool memory_image_save(MemoryImage *image);
bool memory_image_restore(MemoryImage *image);

void memory_image_free(MemoryImage *image);
