// The API's answers, as far as the table's page reads them. /schema/openapi.json has them whole.

/**
 * @typedef {object} Rules
 * @property {number} players
 * @property {number} target
 * @property {number | null} hands
 * @property {boolean} partners
 * @property {boolean} must_break_hearts
 * @property {number[]} pass_cycle
 * @property {string} opening
 * @property {string} trumps
 * @property {string} blank_jokers
 * @property {Record<string, string>} stands_for
 */

/** @typedef {{leader: number, cards: string[], winner: number | null, cancelled: number[]}} Trick */
/** @typedef {{name: string | null, player: string | null, bot: string | null, would_abandon: boolean}} Sitter */
/** @typedef {{key_id: string, table: string, seq: number, head: string, signature: string}} Receipt */
/** @typedef {{seq: number, type: string, at: string, origin: string, hash: string} & Record<string, any>} Happening */

/**
 * @typedef {object} View
 * @property {string} id
 * @property {number} version
 * @property {"waiting" | "playing" | "won" | "abandoned"} status
 * @property {"waiting" | "passing" | "playing" | "discarding" | "choosing_moon" | "finished"} phase
 * @property {Rules} rules
 * @property {Sitter[]} seats
 * @property {number | null} seat
 * @property {number | null} host
 * @property {boolean} auto_start
 * @property {number} hand
 * @property {number[]} scores
 * @property {number[]} points
 * @property {number[]} winners
 * @property {number[]} waiting_for
 * @property {string[]} cards
 * @property {string[]} legal
 * @property {number} choose
 * @property {Record<string, string>} barred
 * @property {string[]} passed
 * @property {string[]} received
 * @property {string[]} discard
 * @property {number} pass_offset
 * @property {string | null} trump
 * @property {Trick | null} trick
 * @property {Trick[]} tricks
 * @property {string[]} held
 * @property {boolean} hearts_broken
 * @property {string[]} kitty
 * @property {number} kitty_size
 * @property {number | null} kitty_taker
 * @property {number[]} winks
 * @property {boolean} can_wink
 * @property {number | null} shooter
 * @property {string} commitment
 * @property {boolean} wants_nonce
 * @property {number | null} turn_seconds
 * @property {string | null} deadline
 * @property {string | null} paused_until
 * @property {number | null} paused_by
 * @property {boolean} stopped
 * @property {string | null} arbiter
 * @property {number[]} open_disputes
 * @property {string | null} prompt
 * @property {string | null} spectator
 * @property {string | null} coming_trick
 * @property {Record<string, string>} premoves
 * @property {boolean} sole_card
 */

export {};
