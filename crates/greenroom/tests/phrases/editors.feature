Feature: Editors
  Scenario Outline: <editor> gets the text into its model
    When I open "/editor.html?<editor>"
    And I fill the "Body" field with:
      """
      一 😀
      two
      """
    Then the "#log" selector should have the value "一 😀¶two"
    When I fill the "Body" field with ""
    And I compose "你好" into the "Body" field
    Then the "#log" selector should have the value "你好"

    Examples:
      | editor      |
      | prosemirror |
      | lexical     |
      | codemirror  |
