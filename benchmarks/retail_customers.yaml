# Model-labelled customer messages for 20 tasks of τ²-bench retail, written from each task's scenario.
# The tasks are every fifth, from the first, of those whose reference actions change a record.
#
# A task has `me`, which the customer says when asked who they are, and one wish for each change in its reference
# actions, in their order. A wish has `say`, the messages that open it, and what the customer answers when asked
# for `order`, `items`, `new_items`, `method`, `reason`, `address` or `operation`, and `again` if the desk
# asks nothing. Each answer is given once, and a list is tried in order.
# {name}, {zip}, {email}, {order} and {address} are filled in from the data.
"0":
  me: I'm {name}, zip code {zip}
  wishes:
    - say:
        - Hi, I got order {order} and I'd like to exchange the keyboard for a clicky one, and the thermostat for one that works with Google Home
      items: the keyboard and the thermostat
      new_items: ["full size, no backlight", "the clicky full size keyboard with no backlight, and the Google thermostat"]
      method: my Mastercard
      operation: exchange them
"5":
  me: My name is {name} and my zip is {zip}
  wishes:
    - say:
        - I want to exchange my water bottle for a bigger one
        - Actually, never mind
        - I'll just return the water bottle instead
      order: the one with the water bottle
      items: just the water bottle
      method: PayPal
      operation: return it
"11":
  me: my email is {email}
  wishes:
    - say: ["I want to return everything in the order with the backpack"]
      order: the one with the backpack
      items: [all of them, "the bottle, the keyboard, the camera and the backpack"]
      method: ["my PayPal", "Damn it. Fine, my Visa then"]
      operation: return them
    - say: ["Now I want to return the gaming mouse too"]
      order: the order with the mouse
      items: the mouse
      method: ["Put it on my Visa", "Ugh. PayPal then"]
      operation: return it
"17":
  me: "{name}, {zip}"
  wishes:
    - say: ["Can you deliver order {order} to Suite 641 instead?"]
      address: "{address}"
      operation: change where it's delivered
"22":
  me: This is {name}. I live in Denver, zip {zip}.
  wishes:
    - say: ["I've moved. Please change the address on my account to 101 Highway, New York, NY 10001"]
      address: "{address}"
      operation: the address on my account
    - say: ["My order with the running shoes should go to 101 Highway, New York, NY 10001 as well"]
      order: the one with the running shoes
      address: "{address}"
      operation: change where it's delivered
    - say: ["Sorry, I regret that. Set my default address back to {address}"]
      address: "{address}"
      operation: the address on my account
"29":
  me: I am {name} and my zip code is {zip}
  wishes:
    - say:
        - Which skateboards do you have?
        - I'd like to exchange my skateboard for the 28 inch bamboo one, plain
      order: the one with the skateboard
      items: the skateboard
      new_items: bamboo, 28 inch, the plain one
      method: PayPal
      operation: exchange it
    - say: ["I also want to swap the garden hose I received for the 50ft black vinyl one"]
      order: ["the one that was delivered", "the one with the backpack"]
      items: the hose
      new_items: 50ft, vinyl, black
      method: PayPal
      operation: exchange it
"34":
  me: "{name} here, from the Big Apple, {zip}"
  wishes:
    - say: ["I'm going back to the office, so I need my order with the office chair sent to my place in New York"]
      order: the one with the office chair
      address: "It's {address}"
      operation: change where it's delivered
"39":
  me: I'm {name}. The zip you have for me is {zip}
  wishes:
    - say: ["I just moved from Florida to Phoenix and my account still has the old address"]
      address: "{address}"
      operation: the address on my account
"44":
  me: "{name}, Philadelphia {zip}"
  wishes:
    - say: ["I'd like to change the desk lamp in order {order} to the cheapest one you have. Put the difference on my gift card."]
      items: the lamp
      new_items: [the cheapest one, "the black one with medium brightness and an AC adapter"]
      method: my gift card
      operation: change the item
"49":
  me: name {name}, zip {zip}
  wishes:
    - say: ["I got the IPX7 earbuds by mistake and want to exchange them"]
      order: the one with the earbuds
      items: the IPX7 ones
      new_items: the blue IPX4 ones that last 6 hours
      method: gift card
      operation: exchange them
"55":
  me: You can find me under {email}
  wishes:
    - say: ["Money is tight. Please cancel my smartphone order, I don't need it any more"]
      order: the one with the smartphone
      reason: I don't need it any more
      operation: cancel it
    - say: ["Cancel the one with the dumbbells too"]
      order: the dumbbells
      reason: no longer needed
      operation: cancel it
    - say: ["And I want to send back everything from the order with the air purifier"]
      order: the one with the air purifier
      items: [everything, "the purifier, the watch, the coffee maker and the bottle"]
      method: my gift card
      operation: return them
    - say: ["Last, I'd like to return the hiking boots"]
      order: the one with the boots
      items: the boots
      method: my gift card
      operation: return them
"61":
  me: "{name} from Houston TX, {zip}"
  wishes:
    - say: ["Please change the wireless earbuds in order {order} to blue ones, and use my PayPal. I'm in a hurry."]
      items: the earbuds
      new_items: ["the 8 hour IPX4 ones", "blue, 8 hours, IPX4"]
      method: PayPal
      operation: change the item
"70":
  me: My name is {name}, zip {zip}
  wishes:
    - say: ["The helmet I received is too small. I want to exchange it for a medium with high ventilation"]
      order: the one with the helmet
      items: the helmet
      new_items: ["blue, please", "size M, blue, high ventilation"]
      method: my Visa
      operation: exchange it
"75":
  me: "{email}"
  wishes:
    - say: ["In order {order}, exchange my blue earbuds for the black 4 hour ones that are not water resistant"]
      items: the earbuds
      new_items: black, 4 hours, not resistant
      method: PayPal
      operation: exchange them
"80":
  me: I'm {name}, my email is {email}
  wishes:
    - say: ["For {order}, I want to exchange the blue T-shirt for a red XXL cotton crew neck. Use my gift card."]
      items: the T-shirt
      new_items: the red XXL one
      method: the gift card
      operation: exchange it
"85":
  me: It's {email}
  wishes:
    - say:
        - I want to exchange my fleece jacket for a large red one with a half zipper
      again: Oh, it hasn't shipped yet? Then change the jacket to a large red one with a half zipper
      order: the one with the jacket
      items: the jacket
      new_items: ["the large one", "size L, red, half zip"]
      method: PayPal
      operation: change the item
"90":
  me: Sure, {email}
  wishes:
    - say:
        - What digital cameras are in stock?
        - That's too expensive. Cancel my camera order, I ordered it by mistake
      order: the one with the camera
      reason: I ordered it by mistake
      operation: cancel it
"95":
  me: "{name}. Zip code is {zip}."
  wishes:
    - say: ["I received a laptop and want to exchange it for one with an i7, 8GB and a 1TB SSD"]
      order: the one with the sunglasses
      items: the laptop
      new_items: the 15-inch i7 with 8GB
      method: my Mastercard
      operation: exchange it
    - say: ["I have a second laptop, in the order with the jigsaw puzzle. Exchange that for the i7 8GB 1TB one too"]
      order: the one with the puzzle
      items: the laptop
      new_items: the 15-inch i7 with 8GB
      method: my Mastercard
      operation: exchange it
"100":
  me: I'm {name} and my postcode is {zip}
  wishes:
    - say: ["Before it ships, can you change my luggage set to the red one, and the skateboard to a 34 inch with a custom design?"]
      order: the one with the luggage
      items: the luggage set and the skateboard
      new_items: ["the 2-piece softshell", "bamboo", "the red 2-piece softshell luggage and the bamboo 34 inch custom skateboard"]
      method: my Visa
      operation: change the items
    - say: ["I also want to return the hiking boots"]
      order: the one with the boots
      items: the boots
      method: back to PayPal
      operation: return them
"105":
  me: I'm {name}, {zip}
  wishes:
    - say: ["In order {order} I want to exchange one tea kettle for a ceramic one for gas, and the other kettle for a 1.5 liter one for gas"]
      items: both kettles
      new_items: the ceramic gas one and the 1.5 liter gas one
      method: my gift card
      operation: exchange them
