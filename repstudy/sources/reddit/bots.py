"""Accounts that are programs. Site-wide ones only: a community's own go in `users.bots`."""

KNOWN_BOTS = (
    "AutoModerator",
    "autotldr",
    "autowikibot",
    "B0tRank",
    "converter-bot",
    "haikusbot",
    "imguralbumbot",
    "MTGCardFetcher",
    "qkme_transcriber",
    "RemindMeBot",
    "RepostSleuthBot",
    "SaveVideo",
    "sneakpeekbot",
    "TotesMessenger",
    "totes_meta_bot",
    "TweetPoster",
    "TweetsInCommentsBot",
    "WikiSummarizerBot",
    "WikiTextBot",
)
# Each subreddit's moderators share the account NAME-ModTeam. Looking back from the end saves a search of every name.
BOTS = rf"(?i)^(?:{'|'.join(KNOWN_BOTS)}|.++(?<=.-ModTeam))$"
