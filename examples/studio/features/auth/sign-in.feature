Feature: Signing in
  This suite has no actor, so every scenario starts signed out.

  Scenario: The admin signs in, then out
    Given I open "/login"
    When I fill the "Email" field with "admin@example.com"
    And I fill the "Password" field with "{{env.ADMIN_PASSWORD}}"
    And I click the "Sign in" button
    Then I should see the "Projects" heading
    And the banner should contain "Admin"
    When I click the "Sign out" button
    Then I should see the "Sign in" heading
    When I open "/projects"
    Then the URL should be "/login"

  Scenario: A wrong password is refused
    Given I open "/login"
    When I fill the "Email" field with "admin@example.com"
    And I fill the "Password" field with "not-the-right-one"
    And I click the "Sign in" button
    Then the alert should contain "Wrong email or password."
    And the URL should be "/login"

  Scenario: The editor follows a link and signs in with the keyboard
    Given I open "/projects/handbook"
    Then the "Email" field should be focused
    When I type "editor@example.com" into the "Email" field
    And I press "Tab"
    Then the "Password" field should be focused
    When I type "{{env.EDITOR_PASSWORD}}" into the "Password" field
    And I press "Enter"
    Then I should see the "Team handbook" heading
    And the URL should be "/projects/handbook"
