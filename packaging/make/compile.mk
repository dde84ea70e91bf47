# The C build, twice: hardened in build/, and with ASan and UBSan in build/sanitized/.
FOLDERS := base sandbox market broker ingest llm generate verify execute results store pipeline jobs web
LIBRARIES := glib-2.0 jansson hiredis libcurl libmicrohttpd libseccomp libsodium libxml-2.0 sqlite3 \
	tree-sitter

# The native engine, the readers of PDFs and pages, and gVisor's guest are programs of their own.
LIBRARY_SOURCES := $(filter-out ingest/pdf/% ingest/html/% sandbox/guest/%, \
	$(wildcard $(FOLDERS:=/*.c) $(FOLDERS:=/*/*.c)))
CLI_SOURCES := $(wildcard cli/*.c)
EMBEDDED := $(wildcard generate/prompts/* store/sql/* pipeline/export/templates/* web/assets/* \
	web/ui/* web/api/*.txt web/api/*.json web/mcp/*.txt)
# A new version must reach these without a `make clean`.
VERSIONED := $(shell grep -l RBI_VERSION $(LIBRARY_SOURCES) $(CLI_SOURCES))
COMMANDS := $(patsubst cli/cmd_%.c,%,$(wildcard cli/cmd_*.c))

# Expanded on first use, since `make demo` starts before pkg-config is installed.
includes_of = $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(1)))
INCLUDES = $(eval INCLUDES := $(call includes_of,$(LIBRARIES) poppler-glib gumbo))$(INCLUDES)
LIBS = $(eval LIBS := $(shell pkg-config --libs $(LIBRARIES)) -lm)$(LIBS)

# A fused multiply-add would round differently from the library, and from machine to machine.
EXACT := -ffp-contract=off
LANGUAGE = -std=gnu17 $(EXACT) -D_GNU_SOURCE -DRBI_VERSION='"$(VERSION)"' -I. -Ibuild/generated \
	-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_74 $(INCLUDES)
# What a newer library deprecates still works, and its successor is not in Debian 12.
WERROR ?= -Werror -Wno-error=deprecated-declarations
WARNINGS := -Wall -Wextra $(WERROR) -Wshadow -Wformat=2 -Wstrict-prototypes -Wmissing-prototypes \
	-Wvla -Wwrite-strings -Wundef
HARDENING := -fPIC -fno-semantic-interposition -fstack-protector-strong -fstack-clash-protection \
	$(if $(filter x86_64,$(shell uname -m)),-fcf-protection)
LINKING := -Wl,-z,relro,-z,now,-z,noexecstack,--as-needed
HARDENED = $(HARDENING) -U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=3 -ffile-prefix-map='$(CURDIR)'=. \
	$(CFLAGS)
SANITIZED = $(HARDENING) -O1 -g1 -fno-omit-frame-pointer -fno-sanitize-recover=all \
	-fsanitize=address,undefined,float-cast-overflow

# $(1) is the output folder, $(2) the name of its flags.
define flavour
$(1)/obj/%.o: %.c | check-packages
	@mkdir -p $$(@D)
	@echo "CC   $$@"
	@$$(CC) $$(LANGUAGE) $$(CPPFLAGS) $$(WARNINGS) $$($(2)) -MMD -MP -c $$< -o $$@

$(1)/obj/cli/commands.o: build/generated/commands.inc
$(VERSIONED:%.c=$(1)/obj/%.o): Makefile

$(1)/obj/librbi.a: $(LIBRARY_SOURCES:%.c=$(1)/obj/%.o) $(EMBEDDED:%=build/obj/%.o) \
		build/obj/grammar/parser.o build/obj/grammar/scanner.o
	@rm -f $$@
	@$$(AR) rcs $$@ $$^

$(1)/bin/rbi: $(CLI_SOURCES:%.c=$(1)/obj/%.o) $(1)/obj/librbi.a
	$$(call link,$$($(2)))

$(1)/test/run-confined: $(1)/obj/tests/support/run_confined.o $(1)/obj/librbi.a
	$$(call link,$$($(2)))

$(1)/unit-%: $(1)/obj/tests/%.o $(1)/obj/librbi.a
	$$(call link,$$($(2)),-lcmocka)
endef

# $(1) is the compiler's flags, $(2) any more libraries.
define link
@mkdir -p $(@D)
@echo "LINK $@"
@$(CC) $(1) -pie $(LINKING) $(LDFLAGS) $(filter %.o %.a,$^) $(LIBS) $(2) -o $@
@chmod a+rX $@ $(@D)
endef

$(eval $(call flavour,build,HARDENED))
$(eval $(call flavour,build/sanitized,SANITIZED))

# Makes the first prerequisite `const char $(1)[]`, NUL-terminated.
define embed_as
@mkdir -p $(@D)
@printf '.section .rodata\n.globl %s\n%s:\n.incbin "%s"\n.byte 0\n' $(1) $(1) $< | \
	$(CC) -x assembler -Wa,--noexecstack -c - -o $@
endef

# generate/prompts/code.txt becomes generate_prompts_code_txt.
$(EMBEDDED:%=build/obj/%.o): build/obj/%.o: % | check-packages
	$(call embed_as,$(subst -,_,$(subst .,_,$(subst /,_,$<))))

# Each cli/cmd_NAME.c defines `cmd_NAME`, so a new command is one file.
build/generated/commands.inc: cli
	@mkdir -p $(@D)
	@printf 'COMMAND(%s)\n' $(COMMANDS) > $@

build/obj/grammar/%.o: build/grammar/.fetched
	@mkdir -p $(@D)
	@echo "CC   $@"
	@$(CC) $(HARDENED) -w -Dts_malloc=malloc -Dts_calloc=calloc -Dts_realloc=realloc -Dts_free=free \
		-Ibuild/grammar -c build/grammar/$*.c -o $@

-include $(shell find build/obj build/sanitized/obj -name '*.d' 2>/dev/null)
