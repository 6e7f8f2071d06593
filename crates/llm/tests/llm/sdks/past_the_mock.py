"""An app that names its provider itself. Arguments: the provider's address, and another site's."""

import sys
from urllib.request import urlopen

import openai

provider, site = sys.argv[1:]
for scheme in ["http", "https"]:
    try:
        openai.OpenAI(base_url=f"{scheme}://{provider}/v1", max_retries=0).models.list()
    except openai.APIError as error:
        print(type(error).__name__)
print(urlopen(f"http://{site}/").read().decode())
