# What is installed beside the program, and the ways to install it. See docs/operate/install.md.
PREFIX ?= /usr/local
STRIP ?= strip
export PREFIX DESTDIR STRIP

.PHONY: product install uninstall deb
product: build/bin/rbi runtime build/generated/rbi.1.in build/generated/openapi.json \
		build/generated/third-party-licences.txt

install: product
	@packaging/install add

uninstall:
	@packaging/install remove

deb: product
	@packaging/debian/build $(VERSION)

build/generated/third-party-licences.txt: packaging/list-licences build/bin/rbi $(LIB)/read-pdf \
		$(LIB)/read-html $(LIB)/versions $(LIB)/formats/.installed build/generated/dygraphs.txt
	@$< build/generated/dygraphs.txt > $@
