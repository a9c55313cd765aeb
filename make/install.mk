# Installing and packaging. docs/install.md lists what goes where.

PREFIX ?= /usr/local
UNIT_DIR ?= $(PREFIX)/lib/systemd/system
MAN_DIR = $(BUILD)/man
PACKAGE_DIR = $(BUILD)
BIN = $(DESTDIR)$(PREFIX)/bin
SHARE = $(DESTDIR)$(PREFIX)/share
COMPLETIONS = $(SHARE)/bash-completion/completions

.PHONY: install uninstall deb

$(MAN_DIR)/tidepool.1: $(BUILD)/tidepool $(BUILD)/tidepoold tools/manual tools/manual.awk
	@echo "write $(@D)"
	@tools/manual $(BUILD) $(@D)

# install_tree PATHS, DESTINATION: copies files and folders, with modes that ignore the umask.
install_tree = find $(wildcard $(1)) -type f -exec sh -c \
	'for file; do install -D -m 644 "$$file" "$$0/$$file" || exit; done' "$(2)" {} +

define install_files
	@echo "install into $(DESTDIR)$(PREFIX)"
	@install -D -t "$(BIN)" $(BUILD)/tidepool $(BUILD)/tidepoold
	@install -D -m 644 -t "$(SHARE)/man/man1" $(MAN_DIR)/*.1
	@install -D -m 644 deploy/completion.bash "$(COMPLETIONS)/tidepool"
	@ln -sf tidepool "$(COMPLETIONS)/tidepoold"
	@sed 's|^ExecStart=/usr/|ExecStart=$(PREFIX)/|' deploy/tidepoold.service | \
		install -D -m 644 /dev/stdin "$(DESTDIR)$(UNIT_DIR)/tidepoold.service"
	@$(call install_tree,scenes shaders deploy/ci deploy/compilers deploy/haproxy.cfg,$(SHARE)/tidepool)
	@install deploy/fleet "$(SHARE)/tidepool/deploy"
	@chmod 755 "$(SHARE)/tidepool/deploy/compilers/install"
	@$(call install_tree,README.md docs,$(SHARE)/doc/tidepool)
	@install -D -m 644 LICENSE "$(SHARE)/doc/tidepool/copyright"
endef

install: all $(MAN_DIR)/tidepool.1 ## Install under PREFIX (/usr/local); DESTDIR stages it
	$(install_files)

uninstall: ## Remove what `make install` put there
	rm -f $(foreach name,tidepool tidepoold,"$(BIN)/$(name)" "$(COMPLETIONS)/$(name)")
	rm -f $(foreach name,tidepool tidepoold $(COMMANDS:%=tidepool-%),"$(SHARE)/man/man1/$(name).1")
	rm -f "$(DESTDIR)$(UNIT_DIR)/tidepoold.service"
	rm -rf "$(SHARE)/tidepool" "$(SHARE)/doc/tidepool"

deb: override DESTDIR = $(PACKAGE_DIR)/package
deb: override PREFIX = /usr
deb: override UNIT_DIR = /lib/systemd/system
deb: all $(MAN_DIR)/tidepool.1 ## Build a Debian package in the build folder
	@rm -rf "$(DESTDIR)"
	$(install_files)
	@deploy/debian/pack "$(DESTDIR)" "$(PACKAGE_DIR)"
