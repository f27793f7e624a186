"""Macros that are imported once serve every request, so they must keep nothing of any."""

import re

from rulewright.web.rendering import templates


def test_no_shared_template_reads_a_request_as_it_is_imported():
    sources = (templates.loader.get_source(templates, e)[0] for e in templates.list_templates())
    shared = {name for text in sources for name in re.findall(r'import "(.+?)" as \w+ %}', text)}
    assert "parts.html" in shared
    for name in shared:
        # With no request under way, `here` and `at` raise.
        assert vars(templates.get_template(name).make_module())
