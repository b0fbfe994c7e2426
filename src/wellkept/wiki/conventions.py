"""The schema page, which tells agents how this project keeps its wiki."""

SCHEMA_PATH = "_schema.md"

DEFAULT_SCHEMA = f"""\
# How this wiki is kept

The wiki is the record: decisions, constraints and runbooks that people have agreed on. To change these conventions,
write the page `{SCHEMA_PATH}`.

## Pages

- Keep one subject to a page, at a path such as `decisions/deploys.md` or `runbooks/restore.md`.
- Search before creating a page, and edit the one that exists.
- Give each point its own heading, because pages are searched by section.
- Link to other pages as `[[deploys]]`.

## Front matter

```yaml
---
status: accepted        # or proposed, or superseded
owner: Ana
review: 2030-01-31      # when a person should check it again
sources:                # why it is so: a ticket, a meeting, a document
  - Incident review of 2 March
---
```

## Editing

- Read the page, and write with the version that you read as `base_version`. A new page has `base_version` 0.
- Say why in the note.
- After a conflict, apply your change to the current text and write again.
- A page that is `conflicted` holds an unfinished merge. Rely on neither side until a person has settled it.
"""
