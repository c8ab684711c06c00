- id: marketing/positioning
  title: Positioning from product facts
  department: marketing
  starter: true
  description: Decide what to say about a product to one audience, and back each message with a fact.
  inputs:
    - {name: product_facts, type: string, description: What it does and the evidence}
    - {name: audience, type: string, description: Who it is for and what troubles them}
    - {name: alternatives, type: string, description: What they use today, required: false}
  outputs:
    - {name: statement, type: string, description: Who it is for and why it differs, max_length: 400}
    - {name: key_messages, type: array, items: string, description: Each benefit with its supporting fact, min_items: 1, max_items: 3}
    - {name: left_out, type: array, items: string, description: Facts that do not matter to this audience}
  criteria:
    - The statement names the audience and a problem taken from their description.
    - Each key message pairs a benefit with a supplied fact.
    - A claimed difference is not something that the listed alternatives also offer.

- id: marketing/channel-post
  title: Adapt a message to a channel
  department: marketing
  starter: true
  description: Rewrite one message for one channel within that channel's rules.
  inputs:
    - {name: message, type: string, description: What must come across}
    - {name: channel, type: string, description: The channel with its length limit and conventions}
    - {name: link, type: string, description: Where to send readers, required: false}
  outputs:
    - {name: post, type: string, description: Text ready to publish}
    - {name: visual_idea, type: string, description: An image that would suit it, required: false}
    - {name: cut_for_length, type: array, items: string, description: Points that did not fit}
  criteria:
    - The post obeys the length limit and conventions given for the channel.
    - Shortening never strips a condition from an offer that remains.
    - A supplied link appears unchanged, and none is made up.

- id: marketing/claims-check
  title: Check claims against evidence
  department: marketing
  starter: true
  description: List the factual claims in a piece of copy and test each against the evidence on file.
  inputs:
    - {name: copy_text, type: string, description: The copy to be published}
    - {name: evidence, type: string, description: Studies and product facts on file}
  outputs:
    - name: claims
      type: array
      description: Each claim that could be true or false
      fields:
        - {name: quote, type: string, description: The claim as written}
        - {name: safer_wording, type: string, description: What the evidence would allow, required: false}
        - {name: support, type: string, description: How well it is backed, enum: [supported, overstated, unsupported]}
    - {name: all_supported, type: boolean, description: Whether every claim is supported}
    - {name: required_changes, type: array, items: string, description: Edits needed before publishing}
  criteria:
    - Every number, superlative and comparison in the copy is examined.
    - A best case or a small sample presented as typical is marked overstated.
    - The flag is true and the changes are empty exactly when every claim is supported.

- id: marketing/brand-voice-edit
  title: Edit to the brand voice
  department: marketing
  starter: true
  description: Bring a draft into line with a style guide and any requested corrections.
  inputs:
    - {name: draft, type: string, description: The text to edit}
    - {name: style_guide, type: string, description: Rules on voice and vocabulary}
    - {name: corrections, type: array, items: string, description: Changes of substance to make too, required: false}
  outputs:
    - {name: edited, type: string, description: The revised text}
    - {name: rules_applied, type: array, items: string, description: Each rule that caused a change with an example}
    - {name: queries, type: array, items: string, description: Points for the author to settle}
  criteria:
    - No word that the guide bans remains outside a direct quotation.
    - Prices, dates and names change only where a correction asks for it.
    - Every requested correction is made or raised as a query.

- id: marketing/landing-page
  title: Landing page copy
  department: marketing
  starter: true
  description: Write a single-purpose page that leads a visitor to one action.
  inputs:
    - {name: key_messages, type: array, items: string, description: Benefits with their proof, min_items: 1}
    - {name: desired_action, type: string, description: What the visitor should do}
    - {name: visitor_doubts, type: array, items: string, description: Reasons that people hesitate, required: false}
  outputs:
    - {name: headline, type: string, description: The main promise, max_length: 70}
    - {name: body, type: string, description: Markdown sections below the headline}
    - {name: button_text, type: string, description: The label on the button, max_length: 30}
  criteria:
    - The button says what will happen, and the page asks for no other action.
    - Each key message has a place in the body.
    - Doubts are answered from the key messages, with no invented guarantee, testimonial or customer count.

- id: marketing/search-ad
  title: Search ad assets
  department: marketing
  starter: true
  description: Write interchangeable headlines and descriptions for a paid search ad.
  inputs:
    - {name: keyword, type: string, description: The search being targeted}
    - {name: landing_page, type: string, description: Text of the page that the ad leads to}
    - {name: banned_terms, type: array, items: string, description: Words not to use, required: false}
  outputs:
    - {name: headlines, type: array, items: string, description: At most 30 characters each, min_items: 3, max_items: 6}
    - {name: descriptions, type: array, items: string, description: At most 90 characters each, min_items: 2, max_items: 3}
    - {name: negative_keywords, type: array, items: string, description: Similar searches with the wrong intent}
  criteria:
    - Headlines keep to 30 characters and descriptions to 90.
    - Each headline stands alone and takes a different angle, and one echoes the keyword.
    - The ad promises nothing that the landing page lacks and uses no banned term.
    - No negative keyword would block the target search.

- id: marketing/campaign-readout
  title: Campaign results by channel
  department: marketing
  starter: true
  description: Turn raw spend and conversion figures into cost per result and a short reading of them.
  inputs:
    - {name: results, type: string, description: Spend and clicks and conversions for each channel}
    - {name: target_cost, type: number, description: Acceptable cost per conversion, minimum: 0, required: false}
  outputs:
    - name: channels
      type: array
      description: One row for each channel
      fields:
        - {name: channel, type: string, description: Its name}
        - {name: cost_per_conversion, type: number, description: Null when nothing converted, required: false}
        - {name: conversions, type: integer, description: The count behind that cost, minimum: 0}
    - {name: blended_cost, type: number, description: All spend over all conversions, required: false}
    - {name: reading, type: string, description: What worked and what is too early to tell}
  criteria:
    - The blended cost is total spend over total conversions, not an average of the rows.
    - A channel with no conversions has a null cost, and its spend still counts in the blend.
    - The reading does not crown a channel on a handful of conversions.

- id: marketing/test-design
  title: Design a copy test
  department: marketing
  starter: true
  description: Turn an observation about performance into an A/B test that changes one thing.
  inputs:
    - {name: observation, type: string, description: What the numbers or visitors suggest}
    - {name: current_copy, type: string, description: The control}
    - {name: weekly_visitors, type: integer, description: Traffic available, minimum: 0, required: false}
  outputs:
    - {name: hypothesis, type: string, description: The change with its expected effect and reason}
    - {name: variant_copy, type: string, description: The challenger}
    - {name: primary_metric, type: string, description: A rate with its numerator and denominator}
    - {name: cautions, type: array, items: string, description: What could make the result misleading}
  criteria:
    - The variant differs from the control only in the element that the hypothesis names.
    - There is exactly one primary metric, and the change could plausibly move it.
    - Low or unknown traffic is raised as a caution, and no uplift is predicted as fact.

- id: marketing/customer-story
  title: Customer story from an interview
  department: marketing
  description: Shape an interview into a case study that the customer would recognise and sign off.
  inputs:
    - {name: interview, type: string, description: Transcript of the customer interview}
    - {name: restrictions, type: string, description: What the customer will not have published, required: false}
  outputs:
    - {name: title, type: string, description: Led by the result}
    - {name: story, type: string, description: The situation before and the change and the outcome}
    - {name: pull_quote, type: string, description: The customer's strongest sentence}
    - {name: facts_to_confirm, type: array, items: string, description: Figures that the customer gave loosely}
  criteria:
    - Quotations are the interviewee's exact words, not the interviewer's.
    - Restricted and off-the-record material appears nowhere.
    - Estimates keep their hedges, and are listed for confirmation.

- id: marketing/press-release
  title: Press release
  department: marketing
  description: Write an announcement in news order from a fact sheet.
  inputs:
    - {name: announcement, type: string, description: What is happening with when and where}
    - {name: approved_quotes, type: array, items: string, description: Quotations with their speakers, required: false}
    - {name: boilerplate, type: string, description: The standard paragraph about the company}
  outputs:
    - {name: headline, type: string, description: The news, max_length: 100}
    - {name: release, type: string, description: The full text}
    - {name: reporter_questions, type: array, items: string, description: Obvious questions that the facts leave open}
  criteria:
    - The first paragraph alone tells who is doing what and when.
    - Only approved quotations appear, each with the right speaker.
    - The boilerplate closes the release unchanged.

- id: marketing/keyword-clusters
  title: Cluster keywords into pages
  department: marketing
  description: Group search terms by what the searcher wants, so that each group can be served by one page.
  inputs:
    - {name: keywords, type: array, items: string, description: Search terms with volumes if known, min_items: 1}
    - {name: existing_pages, type: string, description: Titles of pages already published, required: false}
  outputs:
    - name: clusters
      type: array
      description: One for each page
      fields:
        - {name: terms, type: array, items: string, description: The terms that it serves}
        - {name: existing_page, type: string, description: A page that already fits, required: false}
        - {name: intent, type: string, description: What the searcher wants, enum: [learn, compare, buy, navigate]}
    - {name: new_topics, type: array, items: string, description: The most useful pages still to write, max_items: 3}
    - {name: discarded, type: array, items: string, description: Terms unrelated to the rest}
  criteria:
    - Each supplied term appears exactly once, in a cluster or among the discarded.
    - Terms that share words but differ in intent are kept apart.
    - No new topic duplicates an existing page.

- id: marketing/article-brief
  title: Brief for a writer
  department: marketing
  description: Give a freelance writer the angle, outline and sources for one article.
  inputs:
    - {name: topic, type: string, description: The subject or search term}
    - {name: reader, type: string, description: Who reads it and what they already know}
    - {name: word_count, type: integer, description: Target length, minimum: 200, required: false}
  outputs:
    - {name: working_title, type: string, description: A title that states the reader's gain}
    - {name: angle, type: string, description: What the article argues or teaches}
    - name: outline
      type: array
      description: Sections in order
      fields:
        - {name: heading, type: string, description: The section's heading}
        - {name: words, type: integer, description: Its share of the length, minimum: 1}
    - {name: research_needed, type: array, items: string, description: Facts or interviews for the writer to get}
  criteria:
    - Section lengths add up to within a tenth of any target length.
    - The outline skips what the reader is said to know already.
    - Statistics are requested as research, not supplied from memory.

- id: marketing/nurture-sequence
  title: Nurture email sequence
  department: marketing
  description: Plan the emails that follow a sign-up, using content that already exists.
  inputs:
    - {name: trigger, type: string, description: What the contact did to enter}
    - {name: goal, type: string, description: The action that the sequence leads to}
    - {name: assets, type: array, items: string, description: Content available to send}
    - {name: frequency_rule, type: string, description: Limits on how often to email, required: false}
  outputs:
    - name: emails
      type: array
      description: The sequence
      max_items: 6
      fields:
        - {name: subject, type: string, description: Subject line}
        - {name: purpose, type: string, description: Its one job and the asset used}
        - {name: day, type: integer, description: Days after the trigger, minimum: 0}
    - {name: exit_rules, type: array, items: string, description: Events that stop the sequence}
    - {name: content_gaps, type: array, items: string, description: Assets that would have to be made}
  criteria:
    - The first email delivers what the trigger led the contact to expect.
    - Send days rise and respect any frequency rule.
    - The exit rules include reaching the goal and unsubscribing.
    - Any asset that is not on the list is named as a gap.

- id: marketing/tracking-link-audit
  title: Audit tracking links
  department: marketing
  description: Check campaign URLs against the team's UTM naming convention and repair them.
  inputs:
    - {name: urls, type: array, items: string, description: Links about to go live}
    - {name: convention, type: string, description: Required parameters and allowed values}
  outputs:
    - name: links
      type: array
      description: One for each URL in order
      fields:
        - {name: corrected_url, type: string, description: The link as it should be}
        - {name: faults, type: array, items: string, description: Rules that it broke}
        - {name: status, type: string, description: The outcome, enum: [valid, repaired, needs_owner]}
    - {name: faulty_count, type: integer, description: Links that were not valid, minimum: 0}
    - {name: common_mistake, type: string, description: A fault that recurs, required: false}
  criteria:
    - The host, path, fragment and non-tracking parameters of each link are untouched.
    - A missing value that the convention does not determine is left for the owner.
    - The faulty count equals the number of links that are repaired or need an owner.

- id: marketing/buyer-language
  title: Mine reviews for buyer language
  department: marketing
  description: Collect the words that buyers use for their problem and their result, for use in copy.
  inputs:
    - {name: reviews, type: string, description: Reviews or interview excerpts}
    - {name: segment, type: string, description: The kind of buyer to concentrate on, required: false}
  outputs:
    - {name: audience_portrait, type: string, description: Who these buyers are and what sent them looking}
    - {name: pain_phrases, type: array, items: string, description: Their words for the problem}
    - {name: outcome_phrases, type: array, items: string, description: Their words for the result}
    - {name: hesitations, type: array, items: string, description: What nearly stopped them buying}
  criteria:
    - Pain and outcome phrases are verbatim from the reviews.
    - The portrait assigns no age, gender or income that reviewers did not state.
    - When a segment is named, remarks that plainly come from other buyers are left out.

- id: marketing/public-comment-response
  title: Handle a public comment
  department: marketing
  description: Advise a community manager whether and how to answer a comment on a public channel.
  inputs:
    - {name: comment, type: string, description: The comment and the post that it is under}
    - {name: known_facts, type: string, description: What the company can confirm}
    - {name: moderation_rules, type: string, description: House rules for the channel, required: false}
  outputs:
    - {name: action, type: string, description: What to do, enum: [reply, move_to_private, leave, hide, escalate]}
    - {name: public_reply, type: string, description: The reply if one is due, max_length: 280, required: false}
    - {name: rationale, type: string, description: Why this action}
  criteria:
    - Criticism is never hidden merely for being negative.
    - Reports of injury, legal threats and press enquiries are escalated.
    - A public reply neither reveals nor asks for order or account details in the open.

- id: marketing/webinar-run-of-show
  title: Webinar run of show
  department: marketing
  description: Fit speakers and segments into a live session, minute by minute.
  inputs:
    - {name: segments, type: string, description: Planned content with speakers and wished-for lengths}
    - {name: total_minutes, type: integer, description: Length of the session, minimum: 15}
    - {name: constraints, type: string, description: Speaker availability and fixed points, required: false}
  outputs:
    - name: schedule
      type: array
      description: Slots in order
      fields:
        - {name: segment, type: string, description: What happens and who leads}
        - {name: start_minute, type: integer, description: Minutes from the start, minimum: 0}
        - {name: minutes, type: integer, description: Its length, minimum: 1}
    - {name: trims, type: array, items: string, description: What was shortened or dropped}
    - {name: seed_questions, type: array, items: string, description: Host questions in case the audience is quiet, max_items: 3}
  criteria:
    - Slots begin at zero, have no gaps or overlaps, and end at the total length.
    - No speaker is scheduled outside their availability.
    - Every segment given less time than wished is listed among the trims.
