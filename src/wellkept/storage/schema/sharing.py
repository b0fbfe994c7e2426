"""The tables of what is proposed for a shared vault, and what was shared."""

from sqlalchemy import Boolean, Index, LargeBinary, String

from wellkept.storage.schema.columns import Holds, column, vault_table

# In the vault that a claim comes from. Its only words are the name of the shared vault, which `target` hashes.
# Beside them are the claim's kind and date, by which it is listed if the claim is rolled back.
proposals = vault_table(
    "wellkept_proposals",
    column("id", String, Holds.ID),
    column("claim", String, Holds.ID),
    column("fact", String, Holds.ID),
    column("target", LargeBinary, Holds.HASH),
    column("state", String, Holds.LABEL),
    Index("wellkept_proposals_by_claim", "vault_id", "claim", "target", unique=True),
)

# In the shared vault: which of its rows each proposal became, so that it arrives once and can be taken back.
copies = vault_table(
    "wellkept_copies",
    column("proposal", String, Holds.ID),
    column("episode", String, Holds.ID),
    column("claim", String, Holds.ID),
    column("automatic", Boolean, Holds.NUMBER),
    Index("wellkept_copies_by_proposal", "vault_id", "proposal"),
)

# In the shared vault: whether it takes proposals without their owners' acceptance. The latest row holds.
policies = vault_table("wellkept_policies", column("automatic", Boolean, Holds.NUMBER))
