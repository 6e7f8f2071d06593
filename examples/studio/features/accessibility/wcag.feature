@axe
Feature: Accessibility
  These run only when asked for: all with `--tags @axe`, or some with `--tags "@axe and @wcag-aa and @page-editor"`.

  @page-sign-in @unauthenticated
  Scenario Outline: The sign-in form meets WCAG <level>
    When I open "/login"
    Then I should see the "Sign in" heading
    And the page should meet WCAG <level>

    @wcag-a
    Examples:
      | level |
      | A     |

    @wcag-aa
    Examples:
      | level |
      | AA    |

  @page-projects
  Scenario Outline: The list of projects meets WCAG <level>
    When I open "/projects"
    Then I should see the "Team handbook" link
    And the page should meet WCAG <level>

    @wcag-a
    Examples:
      | level |
      | A     |

    @wcag-aa
    Examples:
      | level |
      | AA    |

  @page-project
  Scenario Outline: A project meets WCAG <level>
    When I open "/projects/handbook"
    Then I should see the "Welcome" link
    And the page should meet WCAG <level>

    @wcag-a
    Examples:
      | level |
      | A     |

    @wcag-aa
    Examples:
      | level |
      | AA    |

  @page-editor
  Scenario Outline: The editor, with its preview, meets WCAG <level>
    When I open "/pages/welcome"
    Then I should see the "Your first week" heading in the "Preview" frame
    And the page should meet WCAG <level>

    @wcag-a
    Examples:
      | level |
      | A     |

    @wcag-aa
    Examples:
      | level |
      | AA    |
