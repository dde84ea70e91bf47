# The chart library comes from the system's package, and goes into each report with its licence.
DYGRAPHS ?= /usr/share/javascript/dygraphs/dygraph.min.js
DYGRAPHS_LICENCE ?= /usr/share/doc/libjs-dygraphs/copyright

# Without the last line, which would send a browser's debugger after a file.
build/generated/dygraphs.js: $(wildcard $(DYGRAPHS)) | check-packages
	@mkdir -p $(@D)
	@sed '/sourceMappingURL=/d' $(DYGRAPHS) > $@

build/generated/dygraphs.txt: $(wildcard $(DYGRAPHS_LICENCE)) | check-packages
	@mkdir -p $(@D)
	@cp $(DYGRAPHS_LICENCE) $@

build/obj/web/dygraphs_%.o: build/generated/dygraphs.%
	$(call embed_as,web_dygraphs_$*)

# The parts of the report's script, each after those that it needs to load.
REPORT_PARTS := format dom metrics settings messages series viewport pane equity price summary months luck trades \
	portfolio sweep spec claims code forward forward-chart forward-lists
build/generated/report.js: $(REPORT_PARTS:%=web/assets/report-%.js)
	@mkdir -p $(@D)
	@cat $^ > $@

build/obj/web/report_js.o: build/generated/report.js
	$(call embed_as,web_report_js)

REPORT_OBJECTS := $(patsubst %,build/obj/web/%.o,report_js dygraphs_js dygraphs_txt)
build/obj/librbi.a build/sanitized/obj/librbi.a: $(REPORT_OBJECTS)

# A file in web/ui is served as /ui/NAME, with no more to do.
build/generated/ui.inc: web/ui
	@mkdir -p $(@D)
	@for file in $(wildcard web/ui/*); do \
		echo "UI_FILE(\"$${file##*/}\", $$(echo $$file | tr ./- ___))"; done > $@

build/obj/web/api/pages.o build/sanitized/obj/web/api/pages.o: build/generated/ui.inc

.PHONY: bench-service

bench-service: all
	@packaging/system-packages wrk
	$(PYTHON) bench/service_load.py build/bin/rbi
