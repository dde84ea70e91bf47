# What is written from the program's own tables: the man page, OpenAPI, and the marked tables in docs/.
.PHONY: docs
all: build/generated/manual-docs

docs: build/generated/manual-docs
	@$< docs/*/*.md

build/generated/manual-docs: $(patsubst %.c,build/obj/%.o,$(wildcard packaging/manual/tables_*.c))

build/generated/manual-%: build/obj/packaging/manual/%.o \
		$(filter-out %/main.o,$(CLI_SOURCES:%.c=build/obj/%.o)) build/obj/librbi.a
	$(call link,$(HARDENED))

# The prefix is filled in as it is installed.
build/generated/rbi.1.in: packaging/manual/rbi.1.in build/generated/manual-commands
	@build/generated/manual-commands > $@.commands
	@sed -e 's/@VERSION@/$(VERSION)/' -e '/@COMMANDS@/{r $@.commands' -e 'd;}' $< > $@

build/generated/openapi.json: build/generated/manual-openapi
	@$< > $@
