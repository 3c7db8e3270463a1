title: One Run Is Not a Result
author: The authors of One Run Is Not a Result
copyright: "2027"

only_build_toc_files: true
exclude_patterns: ["lessons/*.md", assignments, my-work, grading, ".*", "_build", "build", "tests"]

# Readers see the stored outputs, which are exactly what nbval checked.
execute:
  execute_notebooks: "off"

parse:
  myst_enable_extensions: [colon_fence, deflist, dollarmath]

html:
  use_multitoc_numbering: false
  home_page_in_navbar: true
  extra_footer: Text CC BY 4.0, code MIT, data CC0.

sphinx:
  extra_extensions:
    - sphinx.ext.autodoc
    - sphinx.ext.napoleon
    - sphinx.ext.viewcode
    - sphinx-mathjax-offline
  local_extensions:
    tools.building.book_extension: .
  config:
    # The public addresses of your repository and of the built book. The workflow supplies both, as
    # COURSE_REPOSITORY and COURSE_SITE. Without them, lessons have no Binder or Colab button.
    course_repository: ""
    course_site: ""

    # A copy button copies what you would type: no prompts, and no output.
    copybutton_exclude: ".gp, .go"
    copybutton_selector: ":not(.output, .highlight-text) > div.highlight > pre"

    # Otherwise the theme adds a second header, whose hidden buttons disable the menu on phones.
    html_theme_options: {navbar_persistent: []}

    nb_render_markdown_format: myst
    myst_heading_anchors: 3
    autodoc_preserve_defaults: true
    autodoc_typehints: none
    autodoc_member_order: bysource
    napoleon_custom_sections: [[Attributes, params_style]]  # several names may share an entry
    html_static_path: [book/_static]
    html_css_files: [course.css]
    html_js_files: [course.js]
