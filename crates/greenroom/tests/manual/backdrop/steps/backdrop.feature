Feature: Steps
  Scenario: a project of my own
    * I remember "1" as "project"
