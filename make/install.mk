# Installing and packaging. docs/install.md lists what goes where.

PREFIX ?= /usr/local
UNIT_DIR ?= $(PREFIX)/lib/systemd/system
SHARE = $(DESTDIR)$(PREFIX)/share
MAN_DIR = $(BUILD)/man
PACKAGE_DIR = $(BUILD)

.PHONY: install install-files uninstall deb

$(MAN_DIR)/tidepool.1: $(BUILD)/tidepool $(BUILD)/tidepoold tools/manual tools/manual.awk
	@echo "write $(@D)"
	@tools/manual $(BUILD) $(@D)

# install_tree FOLDER, DESTINATION: copies a folder, with modes that don't depend on the umask.
install_tree = find $(1) -type f -exec sh -c \
	'for file; do install -D -m 644 "$$file" "$$0/$$file" || exit; done' "$(2)" {} +

install: all $(MAN_DIR)/tidepool.1 ## Install under PREFIX (/usr/local); DESTDIR stages it
	@$(MAKE) install-files

install-files:
	install -D -t "$(DESTDIR)$(PREFIX)/bin" $(BUILD)/tidepool $(BUILD)/tidepoold
	install -D -m 644 -t "$(SHARE)/man/man1" $(MAN_DIR)/*.1
	install -D -m 644 deploy/completion.bash "$(SHARE)/bash-completion/completions/tidepool"
	ln -sf tidepool "$(SHARE)/bash-completion/completions/tidepoold"
	sed 's|^ExecStart=/usr/|ExecStart=$(PREFIX)/|' deploy/tidepoold.service | \
		install -D -m 644 /dev/stdin "$(DESTDIR)$(UNIT_DIR)/tidepoold.service"
	@$(call install_tree,scenes shaders,$(SHARE)/tidepool)
	@$(call install_tree,$(wildcard README.md docs deploy/ci deploy/haproxy.cfg),$(SHARE)/doc/tidepool)
	install -D deploy/fleet "$(SHARE)/doc/tidepool/deploy/fleet"
	install -D -m 644 LICENSE "$(SHARE)/doc/tidepool/copyright"

uninstall: ## Remove what `make install` put there
	rm -f "$(DESTDIR)$(PREFIX)"/bin/tidepool "$(DESTDIR)$(PREFIX)"/bin/tidepoold \
		"$(SHARE)"/man/man1/tidepool.1 "$(SHARE)"/man/man1/tidepoold.1 \
		$(COMMANDS:%="$(SHARE)"/man/man1/tidepool-%.1) \
		"$(SHARE)"/bash-completion/completions/tidepool \
		"$(SHARE)"/bash-completion/completions/tidepoold "$(DESTDIR)$(UNIT_DIR)/tidepoold.service"
	rm -rf "$(SHARE)/tidepool" "$(SHARE)/doc/tidepool"

deb: all $(MAN_DIR)/tidepool.1 ## Build a Debian package in the build folder
	rm -rf $(PACKAGE_DIR)/package
	@$(MAKE) -s install-files DESTDIR=$(PACKAGE_DIR)/package PREFIX=/usr UNIT_DIR=/lib/systemd/system
	deploy/debian/pack $(PACKAGE_DIR)/package $(PACKAGE_DIR)
