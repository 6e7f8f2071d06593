Feature: Accessibility scans
  Scenario: Contrast is no matter of level A
    When I open "/faint.html"
    Then the page should meet WCAG A

  Scenario: Contrast is a matter of level AA
    When I open "/faint.html"
    Then the page should meet WCAG AA
    # fails: the page does not meet WCAG AA: color-contrast
    # note: p: Element has insufficient color contrast
    # note: https://dequeuniversity.com/rules/axe/

  Scenario: An element or a rule is left out for a reason
    When I open "/faint.html"
    Then the page should meet WCAG AA except:
      | the "Terms apply" text | The brand's grey is under review |
    And the page should meet WCAG AA except:
      | Rule           | Reason                           |
      | color-contrast | The brand's grey is under review |

  Scenario: A frame of another site is scanned
    When I open "/embed.html"
    Then the page should meet WCAG A except:
      | the heading | It is not the one at fault |
    # fails: the page does not meet WCAG A: image-alt
    # note: iframe >> #chart

  Scenario: A frame is left out for a reason
    When I open "/embed.html"
    Then the page should meet WCAG AA except:
      | the "Widget" frame | A partner's |
