# language: zh-CN
功能: 中文内容
  关键字可以使用 Gherkin 支持的任何语言，内置步骤仍用英文。

  场景: 用输入法搜索项目并打开页面
    假如 I open "/projects"
    当 I compose "品牌" into the "Search" field
    那么 I should not see the "Team handbook" link
    当 I click the "品牌指南" link
    而且 I click the "品牌色彩" link
    那么 the article in the "Preview" frame should contain "松绿色用于按钮和链接。"
