Feature: Editing a page's blocks
  Each scenario ends after a reload, so what it sees is what Studio has kept.

  Background:
    Given a project of my own
    And it has a page that reads "Music", "Food" and "Lanterns"
    And I open the page

  Scenario: A duplicated block can be changed apart from its original
    When I click the "Duplicate" button in the "Block 2" group
    And I change block 3 to "Drinks"
    And I save and reload the page
    Then the preview should read:
      | Music    |
      | Food     |
      | Drinks   |
      | Lanterns |

  Scenario: A block moves up
    When I click the "Move up" button in the "Block 3" group
    And I save and reload the page
    Then the preview should read:
      | Music    |
      | Lanterns |
      | Food     |

  Scenario: A block is dragged to a new place
    When I drag the "Block 1" text to the "Block 2" group
    And I save and reload the page
    Then the preview should read:
      | Food     |
      | Music    |
      | Lanterns |

  Scenario: A removed block stays removed
    When I click the "Remove" button in the "Block 1" group
    And I save and reload the page
    Then the preview should read:
      | Food     |
      | Lanterns |

  Scenario: Blocks are restyled
    When I select "Heading" from the "Type" field in the "Block 1" group
    And I select "Highlighted" from the "Style" field in the "Block 3" group
    And I save and reload the page
    Then I should see the "Music" heading in the "Preview" frame
    And the mark in the "Preview" frame should contain "Lanterns"
