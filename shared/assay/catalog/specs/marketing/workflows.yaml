- kind: workflow
  id: marketing/clear-copy-for-publishing
  title: Clear copy for publishing
  department: marketing
  starter: true
  description: >-
    Check a draft's claims against the evidence. When any is not supported, edit the draft with the required
    changes and check the edited text again, so that a correction is never taken on trust.
  inputs:
    - {name: draft, type: string, description: The copy}
    - {name: evidence, type: string, description: Facts on file}
    - {name: style_guide, type: string, description: Rules that any rewrite must follow}
  outputs:
    - {name: final_copy, type: string, description: The draft or its corrected form}
    - {name: changes_requested, type: array, items: string, description: What the first check asked for}
    - {name: still_open, type: array, items: string, description: What the second check found, required: false}
  criteria:
    - A draft whose claims are all supported comes back unchanged.
    - Each requested change shows in the final copy or is still open.
    - Claims that were supported keep their figures through the edit.
  recipes: [marketing/claims-check, marketing/brand-voice-edit]
  steps:
    - id: check
      recipe: marketing/claims-check
      with: {copy_text: input.draft, evidence: input.evidence}
    - id: edit
      recipe: marketing/brand-voice-edit
      when: "!(steps.check.all_supported)"
      with: {draft: input.draft, style_guide: input.style_guide, corrections: steps.check.required_changes}
    - id: recheck
      recipe: marketing/claims-check
      when: "!(steps.check.all_supported)"
      with: {copy_text: steps.edit.edited, evidence: input.evidence}
  returns:
    final_copy: "steps.edit.edited || input.draft"
    changes_requested: steps.check.required_changes
    still_open: steps.recheck.required_changes

- kind: workflow
  id: marketing/launch-across-channels
  title: Launch across channels
  department: marketing
  starter: true
  description: >-
    Position a product for its audience, then adapt the positioning to each of up to four channels, so that
    every post tells the same story.
  inputs:
    - {name: product_facts, type: string, description: What is launching}
    - {name: audience, type: string, description: Who it is for}
    - {name: channels, type: array, items: string, description: Each channel with its rules, max_items: 4}
    - {name: link, type: string, description: The launch page, required: false}
  outputs:
    - {name: positioning, type: string, description: The statement behind the posts}
    - {name: key_messages, type: array, items: string, description: Benefits with proof}
    - {name: posts, type: array, items: string, description: One for each channel in order}
  criteria:
    - Figures are the same in the product facts, the key messages and the posts.
    - Each post fits its own channel and is not a copy of another.
    - No post promises more than the positioning does.
  recipes: [marketing/positioning, marketing/channel-post]
  steps:
    - id: position
      recipe: marketing/positioning
      with: {product_facts: input.product_facts, audience: input.audience}
    - id: posts
      recipe: marketing/channel-post
      for_each: input.channels
      max_items: 4
      with:
        message: "join(' ', [steps.position.statement, join(' ', steps.position.key_messages)])"
        channel: item
        link: input.link
  returns:
    positioning: steps.position.statement
    key_messages: steps.position.key_messages
    posts: "steps.posts[*].post"

- kind: workflow
  id: marketing/page-from-reviews
  title: Landing page from customer reviews
  department: marketing
  description: >-
    Learn from reviews who buys and why they hesitate, position the product for those people, and write a
    landing page that answers their doubts. When a search keyword is supplied, also write ads for that page.
  inputs:
    - {name: reviews, type: string, description: What customers have written}
    - {name: product_facts, type: string, description: What the product does}
    - {name: desired_action, type: string, description: What visitors should do}
    - {name: keyword, type: string, description: A search to advertise on, required: false}
  outputs:
    - {name: headline, type: string, description: The page's headline}
    - {name: page, type: string, description: The page's body}
    - {name: doubts, type: array, items: string, description: Hesitations found in the reviews}
    - {name: ad_headlines, type: array, items: string, description: Headlines for the search ad, required: false}
  criteria:
    - The page speaks to a problem that reviewers actually describe.
    - One reviewer's result does not become a general promise.
    - Ad headlines exist only when there is a keyword, and promise nothing beyond the page.
  recipes: [marketing/buyer-language, marketing/positioning, marketing/landing-page, marketing/search-ad]

- kind: workflow
  id: marketing/next-campaign-test
  title: From results to the next test
  department: marketing
  starter: true
  description: >-
    Read a campaign's results and design a copy test from that reading. Check the challenger's claims
    against the evidence before it runs.
  inputs:
    - {name: results, type: string, description: Spend and conversions by channel}
    - {name: current_copy, type: string, description: The copy that ran}
    - {name: evidence, type: string, description: Product facts on file}
    - {name: target_cost, type: number, description: Acceptable cost per conversion, minimum: 0, required: false}
  outputs:
    - {name: reading, type: string, description: What the results show}
    - {name: hypothesis, type: string, description: What the test will find out}
    - {name: variant_copy, type: string, description: The challenger}
    - {name: claim_fixes, type: array, items: string, description: Edits that the challenger needs first}
  criteria:
    - The hypothesis answers something in the reading.
    - A result that the reading calls too early to tell is not treated as settled.
    - The claim fixes refer to wording in the challenger.
  recipes: [marketing/campaign-readout, marketing/test-design, marketing/claims-check]

- kind: workflow
  id: marketing/commission-articles
  title: Commission articles from keywords
  department: marketing
  description: >-
    Cluster a keyword list against the pages that exist. Write a brief for each new topic, up to three;
    when the site already covers everything there are none.
  inputs:
    - {name: keywords, type: array, items: string, description: Search terms, min_items: 1}
    - {name: reader, type: string, description: Who the site is written for}
    - {name: existing_pages, type: string, description: Titles already published, required: false}
  outputs:
    - {name: topics, type: array, items: string, description: Pages worth writing}
    - {name: titles, type: array, items: string, description: A working title for each}
    - {name: angles, type: array, items: string, description: The angle for each}
  criteria:
    - Topics, titles and angles line up one for one.
    - Each title still serves the search intent of its keywords.
    - No two briefs compete for the same search, and none repeats an existing page.
  recipes: [marketing/keyword-clusters, marketing/article-brief]
