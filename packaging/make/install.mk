# What is installed beside the program, and the ways to install it. See docs/install.md.
PREFIX ?= /usr/local
STRIP ?= strip
export PREFIX DESTDIR STRIP

.PHONY: product install uninstall deb
product: build/bin/rbi runtime build/generated/rbi.1.in build/generated/third-party-licences.txt

install: product
	@packaging/install add

uninstall:
	@packaging/install remove

deb: product
	@packaging/debian/build $(VERSION)

build/generated/manual-commands: build/obj/packaging/manual/commands.o \
		$(filter-out %/main.o,$(CLI_SOURCES:%.c=build/obj/%.o)) build/obj/librbi.a
	$(call link,$(HARDENED))

# The prefix is filled in as it is installed.
build/generated/rbi.1.in: packaging/manual/rbi.1.in build/generated/manual-commands
	@build/generated/manual-commands > $@.commands
	@sed -e 's/@VERSION@/$(VERSION)/' -e '/@COMMANDS@/{r $@.commands' -e 'd;}' $< > $@

build/generated/third-party-licences.txt: packaging/list-licences build/bin/rbi $(LIB)/read-pdf \
		$(LIB)/versions build/generated/dygraphs.txt
	@$< build/generated/dygraphs.txt > $@
